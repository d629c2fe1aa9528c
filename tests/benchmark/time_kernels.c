// time_kernels KERNEL LIBRARY...
//
// Runs one kernel from each library in turn, many times over, and prints the nanoseconds for an
// element of each one's median round. Fails if the libraries' results differ.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ELEMENTS = 512, BYTES = 16 * (ELEMENTS + 1), CALLS = 100, ROUNDS = 301, MAX_LIBRARIES = 8 };

typedef void Kernel(void *out, const void *in, int count);

// The odd gap keeps loads and stores from sharing their low address bits, which would stall them.
static struct {
  _Alignas(64) unsigned char in[BYTES], gap[1984];
  _Alignas(64) unsigned char out[BYTES], expected[BYTES];
} memory;

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

static int compare(const void *left, const void *right) {
  return (*(const double *)left > *(const double *)right) -
         (*(const double *)left < *(const double *)right);
}

int main(int count, char **arguments) {
  static double times[MAX_LIBRARIES][ROUNDS];
  Kernel *kernels[MAX_LIBRARIES];
  int libraries = count - 2;
  // With this bit set and the one above it clear, no float is subnormal or NaN.
  for (int byte = 0; byte < BYTES; byte++)
    memory.in[byte] = rand() % 32 + 32;
  for (int index = 0; index < libraries; index++) {
    kernels[index] = dlsym(dlopen(arguments[index + 2], RTLD_NOW), arguments[1]);
    memset(memory.out, 0, BYTES);
    kernels[index](memory.out, memory.in, ELEMENTS);
    if (index > 0 && memcmp(memory.out, memory.expected, BYTES))
      return 1;
    memcpy(memory.expected, memory.out, BYTES);
  }
  for (int round = 0; round < ROUNDS; round++)
    for (int index = 0; index < libraries; index++) {
      double start = seconds();
      for (int call = 0; call < CALLS; call++)
        kernels[index](memory.out, memory.in, ELEMENTS);
      times[index][round] = seconds() - start;
    }
  for (int index = 0; index < libraries; index++) {
    qsort(times[index], ROUNDS, sizeof(double), compare);
    printf("%f\n", times[index][ROUNDS / 2] * 1e9 / CALLS / ELEMENTS);
  }
}
