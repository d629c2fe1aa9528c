// Loops with neighbouring loads and stores, as people write them. Each takes `n` elements.
// Some gain from merging and some would lose, which the coalescing rules must tell apart.
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

struct header { u8 kind, flags; u16 length; };
struct record { u8 kind, level; u16 port; u32 address; u16 low, high; u32 time; };
struct token { u16 kind; u8 flags, depth; u32 start, length; float score; };
struct __attribute__((packed)) sample { u8 channel; u16 value; u8 spare; };
struct pixel { u8 r, g, b, a; };
struct point { float x, y; int tag, owner; };
struct span { u32 start; u16 length, style; };
struct entry { u32 key; float weight; u64 link; };
struct vertex { int16_t x, y; u8 u, v; u16 shade; };
struct slot { u8 state, age; u16 hits; u32 key; };

#define KERNEL(name, Out, In) void name(Out *restrict d, const In *restrict s, int n)
#define ALIASED(name, Out, In) void name(Out *d, const In *s, int n)
#define EACH for (int i = 0; i < n; i++)
#define ROLLED _Pragma("clang loop vectorize(disable) unroll(disable)") EACH

KERNEL(copy_headers, struct header, struct header) {
  EACH { d[i].kind = s[n - i].kind; d[i].flags = s[n - i].flags; d[i].length = s[n - i].length; }
}
KERNEL(copy_records, struct record, struct record) {
  EACH {
    d[i].kind = s[i].kind; d[i].level = s[i].level; d[i].port = s[i].port;
    d[i].address = s[i].address; d[i].low = s[i].low; d[i].high = s[i].high; d[i].time = i;
  }
}
KERNEL(copy_tokens, struct token, struct token) {
  EACH {
    d[i].kind = s[i].kind; d[i].flags = s[i].flags; d[i].depth = s[i].depth;
    d[i].start = s[i].start + 1; d[i].length = s[i].length; d[i].score = s[i].score;
  }
}
KERNEL(copy_points, struct point, struct point) {
  EACH { d[i].x = s[i].x; d[i].y = s[i].y; d[i].tag = s[i].tag; d[i].owner = s[i].owner; }
}
KERNEL(copy_spans, struct span, struct span) {
  EACH { d[i].start = s[i].start; d[i].length = s[i].length; d[i].style = s[i].style; }
}
KERNEL(copy_entries, struct entry, struct entry) {
  EACH { d[i].key = s[i].key; d[i].weight = s[i].weight; d[i].link = i; }
}
KERNEL(copy_vertices, struct vertex, struct vertex) {
  EACH { d[i].x = s[i].x; d[i].y = s[i].y; d[i].u = s[i].u; d[i].v = s[i].v; d[i].shade = s[i].shade; }
}
KERNEL(gather_slots, struct slot, struct slot) {
  EACH {
    const struct slot *from = &s[s[i].key % 512];
    d[i].state = from->state; d[i].age = from->age; d[i].hits = from->hits; d[i].key = i;
  }
}
KERNEL(filter_slots, struct slot, struct slot) {
  EACH if (s[i].key != 7) {
    d->state = s[i].state; d->age = s[i].age; d->hits = s[i].hits; d->key = i; d++;
  }
}
KERNEL(scatter_headers, struct header, struct header) {
  EACH {
    struct header *to = &d[i * 7 % 512];
    to->kind = s[i].kind; to->flags = s[i].flags; to->length = s[i].length;
  }
}
KERNEL(spans_from_tokens, struct span, struct vertex) {
  EACH { d[i].start = i; d[i].length = s[i].x; d[i].style = s[i].y; }
}
KERNEL(start_headers, struct header, u8) {
  EACH { d[i].kind = s[i]; d[i].flags = 0; d[i].length = 20; }
}
KERNEL(start_slots, struct slot, u32) {
  EACH { d[i].state = 1; d[i].age = 0; d[i].hits = 0; d[i].key = s[i]; }
}
KERNEL(start_records, struct record, u32) {
  EACH {
    d[i].kind = 4; d[i].level = s[i]; d[i].port = 80; d[i].address = s[i];
    d[i].low = 0; d[i].high = s[i] >> 9; d[i].time = 0;
  }
}
KERNEL(start_vertices, struct vertex, u16) {
  EACH { d[i].x = s[i]; d[i].y = 0; d[i].u = 0; d[i].v = 255; d[i].shade = i; }
}
KERNEL(gray_pixels, struct pixel, u8) {
  ROLLED { d[i].r = s[i]; d[i].g = 0; d[i].b = 0; d[i].a = 255; }
}
KERNEL(split_samples, u16, struct sample) {
  ROLLED { ((u8 *)(d + n))[i] = s[i].channel; d[i] = s[i].value; }
}
KERNEL(split_spans, u32, struct span) {
  ROLLED { ((u16 *)d)[i] = s[i].length; ((u16 *)(d + n))[i] = s[i].style; }
}
KERNEL(sum_headers, u32, struct header) {
  u32 sum = 0;
  EACH sum += s[i].kind + s[i].flags + s[i].length;
  *d = sum;
}
KERNEL(count_empty, u32, struct header) {
  u32 count = 0;
  ROLLED count += !s[i].kind & !s[i].flags & !s[i].length;
  *d = count;
}
KERNEL(hash_slots, u32, struct slot) {
  u32 hash = 0;
  EACH hash = ((hash * 31 + s[i].state) * 31 + s[i].age) * 31 + s[i].hits;
  *d = hash;
}
KERNEL(swap_pairs, u16, u16) {
  ROLLED { d[2 * i] = s[2 * i + 1]; d[2 * i + 1] = s[2 * i]; }
}
KERNEL(rgb_to_rgba, u8, u8) {
  EACH { d[4 * i] = s[3 * i]; d[4 * i + 1] = s[3 * i + 1]; d[4 * i + 2] = s[3 * i + 2]; d[4 * i + 3] = 255; }
}
KERNEL(rgba_to_rgb, u8, struct pixel) {
  EACH { d[3 * i] = s[i].r; d[3 * i + 1] = s[i].g; d[3 * i + 2] = s[i].b; }
}
KERNEL(gray_alpha, u16, u16) {
  EACH {
    d[2 * i] = (s[4 * i] * 77 + s[4 * i + 1] * 150 + s[4 * i + 2] * 29) >> 8;
    d[2 * i + 1] = s[4 * i + 3];
  }
}
KERNEL(scale_points, struct point, struct point) {
  EACH { d[i].x = s[i].x * 2; d[i].y = s[i].y + 1; d[i].tag = s[i].tag; d[i].owner = s[i].owner; }
}
ALIASED(rgb_to_bgra, u8, u8) {
  for (; n--; s += 3, d += 4) {
    u8 r = s[0], g = s[1], b = s[2];
    d[0] = b; d[1] = g; d[2] = r; d[3] = 255;
  }
}
ALIASED(rgb_to_bgra_rolled, u8, u8) {
  ROLLED {
    u8 r = s[3 * i], g = s[3 * i + 1], b = s[3 * i + 2];
    d[4 * i] = b; d[4 * i + 1] = g; d[4 * i + 2] = r; d[4 * i + 3] = 255;
  }
}
ALIASED(put_words, u8, u32) {
  EACH { u32 word = s[i]; d[3 * i] = word; d[3 * i + 1] = word >> 8; d[3 * i + 2] = word >> 16; }
}
ALIASED(put_codes, u8, struct span) {
  ROLLED {
    u16 length = s[i].length, style = s[i].style;
    d[4 * i] = 1; d[4 * i + 1] = style; d[4 * i + 2] = length; d[4 * i + 3] = 0;
  }
}
