// Compresses as many kilobytes as its argument says, and restores them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

int main(int argc, char **argv) {
  static const char *words[] = {"load ", "store ", "phi ", "br\n", "i32 ", "ptr ", "%x", "@f"};
  uLong size = 1024 * strtoul(argv[argc - 1], NULL, 10);
  uLong packed_size = compressBound(size), restored_size = size;
  Bytef *text = malloc(size), *packed = malloc(packed_size), *restored = malloc(size);
  unsigned seed = 1;
  for (uLong at = 0; at < size;) {
    seed = seed * 1103515245 + 12345;
    for (const char *word = words[seed >> 29]; *word && at < size; word++)
      text[at++] = *word;
    if (at < size)
      text[at++] = '0' + (seed >> 16) % 64;
  }
  int deflated = compress(packed, &packed_size, text, size);
  int inflated = uncompress(restored, &restored_size, packed, packed_size);
  printf("%d %d: %lu to %lu bytes, crc %08lx, %s\n", deflated, inflated, size, packed_size,
         crc32(0, packed, packed_size), memcmp(text, restored, size) ? "changed" : "restored");
  free(text), free(packed), free(restored);
}
