// Prints what the C library's functions give, to be held against the real library.
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Keeps the compiler from working a call out by itself.
#define HIDDEN(value) (*(volatile __typeof__((value) + 0) *)&(__typeof__((value) + 0)){value})

static void formats(void) {
  const char *integers[] = {"%d", "%+5d", "%-5d|", "%05d", "% .3d", "%.0d", "%#x", "%#o", "%hhd"};
  for (int index = 0; index < 9; index++)
    for (int number = -300; number <= 300; number += 300)
      printf(integers[index], number), putchar(number < 300 ? ' ' : '\n');
  const char *reals[] = {"%f", "%.0f", "%#.0f", "%12.3e", "%-9g|", "%#g", "%.17G", "%a", "%.1a", "%+09.2f"};
  double values[] = {0, -0.0, 0.5, 2.5, 9.9999995, 1e-5, 123456789, 1e300, 5e-324, INFINITY, NAN};
  for (int index = 0; index < 10; index++)
    for (int value = 0; value < 11; value++)
      printf(reals[index], values[value]), putchar(value < 10 ? ' ' : '\n');
  char buffer[8];
  int length = snprintf(buffer, sizeof buffer, "%*s|%.2s%c", -4, HIDDEN("a"), "xyz", '!');
  printf("%d %s %Lf %llu %zu %%\n", length, buffer, HIDDEN(1.0L) / 3, -1ull, sizeof(int));
}

static void numbers(void) {
  const char *texts[] = {" -12x", "0x1F", "077", "0x", "99999999999999999999", "1e3e", ".5", "1e999", "inf", "0x1.8p1", "-"};
  for (int index = 0; index < 11; index++) {
    char *integer_end, *real_end;
    errno = 0;
    long integer = strtol(texts[index], &integer_end, 0);
    double real = strtod(texts[index], &real_end);
    printf("%ld '%s' %g '%s' %d\n", integer, integer_end, real, real_end, errno);
  }
  const char *edges[] = {"1e-310", "-1e-40", "0x1p-1074", "0x1.8p-1074", "nan(1)", "-NaN(0x2f)x", "nan(a_b)", "nan(1", "nan(+1)", "nan"};
  for (int index = 0; index < 10; index++) {
    char *end;
    errno = 0;
    union { double real; unsigned long bits; } read = {strtod(edges[index], &end)};
    printf("%lx '%s' %d ", read.bits, end, errno);
    float narrow = strtof(edges[index], NULL);
    printf("%g %d\n", narrow, errno);
  }
  int number, taken;
  float real;
  char word[8], set[8];
  int count = sscanf(HIDDEN("12, 2.5 skip word a-c!"), "%d,%f %*s %7s %[a-c-]%n", &number, &real, word, set, &taken);
  printf("%d %d %g %s %s %d %d\n", count, number, real, word, set, taken, sscanf("", "%d", &number));
  printf("%d ", rand());
  srand(42);
  printf("%d\n", rand());
  unsigned seed = 7;
  div_t narrow = div(HIDDEN(-7), 2);
  ldiv_t wide = ldiv(HIDDEN(1l << 40), -7);
  printf("%d %d %ld %ld %x %x ", narrow.quot, narrow.rem, wide.quot, wide.rem, htonl(seed), ntohs(seed));
  printf("%d ", rand_r(&seed));
  printf("%u\n", seed);
  double whole, x = HIDDEN(2.75);
  double fraction = frexp(x, &number), rest = modf(-x, &whole);
  printf("%g %d %g %g %g %g %ld %g %.18Lg\n", fraction, number, rest, whole, pow(x, x), fmod(x, 1), lround(x), sinf(x), sqrtl(x));
  errno = 0;
  double logarithm = log(-x);
  printf("%d %d\n", isnan(logarithm) != 0, errno == EDOM);
}

static int by_length(const void *left, const void *right) {
  return (int)strlen(*(char **)left) - (int)strlen(*(char **)right);
}

static void strings(void) {
  char *text = strdup(HIDDEN("one three;; four a fifteen to")), *words[8], buffer[16];
  int count = 0;
  printf("%s|%s|%s|%zu\n", strchr(text, ';'), strrchr(text, 'f'), strstr(text, "ree"), strcspn(text, ";"));
  for (char *word = strtok(text, " ;"); word; word = strtok(NULL, " ;"))
    words[count++] = word;
  qsort(words, count, sizeof *words, by_length);
  for (int index = 0; index < count; index++)
    printf("%c%s %d,", toupper(*words[index]), words[index] + 1, isalpha(*words[index]) != 0);
  char *key = "four";
  puts(*(char **)bsearch(&key, words, count, sizeof *words, by_length));
  puts(strncat(strncpy(buffer, words[1], sizeof buffer), words[5], 3));
  printf("%d %s\n", strcmp(words[0], words[1]) < 0, strerror(HIDDEN(ENOENT)));
  free(realloc(text, 100));
}

static void files(void) {
  char line[16];
  FILE *file = fopen("scratch.txt", "w+");
  fprintf(file, "first line\n%d tail", 42);
  rewind(file);
  fputs(fgets(line, sizeof line, file), stdout);
  int number, count = fscanf(file, "%d", &number);
  printf("%d %d %ld ", count, number, ftell(file));
  ungetc('_', file);
  size_t size = fread(line, 1, sizeof line, file);
  printf("%.*s %d\n", (int)size, line, feof(file) != 0);
  fclose(file);
  printf("%d ", remove("scratch.txt"));
  printf("%d\n", fopen("scratch.txt", "r") == NULL && errno == ENOENT);
}

static void options(const char *known) {
  char *words[] = {"name", "one", "-ab", "two", "-", "-xbthree", "-c", "four", "-cfive", "six", "-b", "--", "--", "-a", NULL};
  for (int count = 11; count <= 14; count += 3) {
    optind = 0;
    for (int letter; (letter = getopt(count, words, known)) != -1;)
      printf("%d %d %s %d, ", letter, optind, optarg ? optarg : "", letter == '?' ? optopt : 0);
    for (int index = 0; index < count; index++)
      printf("%s%s ", index == optind ? "|" : "", words[index]);
    puts("");
  }
}

static void sleeping(void) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  usleep(20000), sleep(0), nanosleep(&(struct timespec){0, 20000000}, NULL);
  clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%d\n", (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec >= 40000000);
}

static void show_size(void) {
  FILE *file = fopen("buffered.txt", "a");
  printf("%ld ", ftell(file));
  fclose(file);
}

static void buffers(void) {
  FILE *file = fopen("buffered.txt", "w");
  fputs("abc", file), show_size();
  printf("%ld ", ftell(file));
  fflush(NULL), show_size();
  for (int count = 0; count < 500; count++)
    fputs("0123456789", file);
  show_size(), fclose(file), show_size();
  for (int mode = 0; mode < 3; mode++) {
    file = fopen("buffered.txt", "a+");
    setvbuf(file, NULL, mode, 0);
    printf("%ld ", ftell(file));
    fputs("one\ntwo", file), show_size();
    printf("%ld ", ftell(file));
    fclose(file);
  }
  file = fopen("buffered.txt", "r");
  int written = fputc('x', file);
  printf("%d %d %d\n", written, ferror(file), errno);
  fclose(file), remove("buffered.txt");
  write(1, "overtakes\n", 10);
}

struct Large {
  long numbers[3];
};

static void variadic(const char *format, ...) {
  va_list list, copy;
  va_start(list, format);
  struct Large large = va_arg(list, struct Large);
  printf("%ld %Lg ", large.numbers[2], va_arg(list, long double));
  va_copy(copy, list);
  printf("%d ", va_arg(list, int));
  vprintf(format, copy);
  va_end(list), va_end(copy);
}

struct Pair {
  long first, second;
};

// Takes more arguments of each class than there are registers.
static void crowded(struct Large large, double scale, int count, ...) {
  va_list list;
  va_start(list, count);
  while (count--) {
    struct Pair pair = va_arg(list, struct Pair);
    printf("%ld %g ", pair.second, scale * va_arg(list, double));
  }
  printf("%d ", (int)(va_arg(list, __int128) >> 64));
  vprintf("%d %g %g %g %g %g %d\n", list);
  va_end(list);
}

static jmp_buf place;

static void descend(int depth) {
  char room[depth + 1];
  memset(room, 0, sizeof room);
  if (depth == 3)
    longjmp(place, 7 + HIDDEN(room[3]));
  descend(depth + 1);
}

static void farewell(void) { puts("farewell"); }

[[gnu::constructor]] static void greet(void) { atexit(farewell); }

int main(void) {
  formats(), numbers(), strings(), files(), buffers(), sleeping();
  options("ab:c::"), options(":ab:"), options("+ab:"), options("-ab:");
  variadic("%d %g %s\n", (struct Large){{1, 2, 3}}, 0.25L, 4, 5.5, "six");
  struct Pair pair = {1, 2};
  crowded((struct Large){}, 2, 3, pair, 1.0, pair, 2.0, pair, 3.0, (__int128)7 << 64, 8, .1, .2, .3, .4, .5, 9);
  crowded((struct Large){}, 2, 1, pair, 1.0, (__int128)7 << 64, 8, .1, .2, .3, .4, .5, 9);
  switch (setjmp(place)) {
  case 0:
    descend(0);
  case 7:
    exit(3);
  }
}
