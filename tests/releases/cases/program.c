#include <stdarg.h>

struct big { long part[8]; };
void take(struct big *);

int total(int count, ...) {
  static int calls;
  struct big all = {{++calls}};
  va_list rest;
  va_start(rest, count);
#pragma clang loop distribute(enable)
  for (int i = 0; i < count; i++)
    all.part[i & 7] += va_arg(rest, int);
  va_end(rest);
  take(&all);
  return all.part[0];
}

void clamp(int *restrict out, const int *in, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    if (in[i] > 3)
      out[i] = in[i] | 1;
}
