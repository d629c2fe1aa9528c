// Small programs that LLVM's own interpreter can run too. KERNEL names the one to build.
#include <stdio.h>
#include <stdlib.h>

static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static long calls(int rounds) {
  long sum = 0;
  for (int round = 0; round < rounds; round++)
    sum += fibonacci(27 + round % 2);
  return sum;
}

static long sieve(int rounds) {
  enum { SIZE = 1000000 };
  static char is_composite[SIZE];
  long primes = 0;
  for (int round = 0; round < rounds; round++)
    for (long number = 2; number < SIZE; number++)
      if (is_composite[number] != (char)(round % 100 + 1)) {
        primes++;
        for (long multiple = number * number; multiple < SIZE; multiple += number)
          is_composite[multiple] = round % 100 + 1;
      }
  return primes;
}

static long matrices(int rounds) {
  enum { SIZE = 100 };
  static double left[SIZE][SIZE], right[SIZE][SIZE];
  double sum = 0;
  for (int round = 0; round < rounds; round++) {
    for (int row = 0; row < SIZE; row++)
      for (int column = 0; column < SIZE; column++)
        left[row][column] = row - column + round, right[row][column] = (row ^ column) / 8.0;
    for (int row = 0; row < SIZE; row++)
      for (int column = 0; column < SIZE; column++)
        for (int index = 0; index < SIZE; index++)
          sum += left[row][index] * right[index][column];
  }
  return (long)sum;
}

struct Node {
  struct Node *children[2];
  unsigned key;
};

static long drain(struct Node *node, int depth) {
  if (!node)
    return 0;
  long sum = depth + drain(node->children[0], depth + 1) + drain(node->children[1], depth + 1);
  free(node);
  return sum;
}

static long trees(int rounds) {
  long sum = 0;
  unsigned key = 1;
  for (int round = 0; round < rounds; round++) {
    struct Node *root = NULL;
    for (int count = 0; count < 50000; count++) {
      struct Node **place = &root;
      for (key = key * 1103515245 + 12345; *place;)
        place = &(*place)->children[key > (*place)->key];
      *place = calloc(1, sizeof(struct Node));
      (*place)->key = key;
    }
    sum += drain(root, 0);
  }
  return sum;
}

int main(int argc, char **argv) { printf("%ld\n", KERNEL(atoi(argv[argc - 1]))); }
