// setjmp and longjmp: out of deep recursion, past other setjmps, out of the C library, and many times over.
#include <stdio.h>
#include <stdlib.h>

#include "sjlj.h"

#define APART __attribute__((noinline))

static jmp_buf levels[6], escape;

APART static int dive(int depth, int value) {
  volatile char frame[40] = {depth};
  if (depth == 0) longjmp(escape, value);
  return dive(depth - 1, value) + frame[0];
}

APART static void nest(int level, int target) {
  if (level == 6) longjmp(levels[target], 1);
  if (setjmp(levels[level])) printf("landed in %d, ", level);
  else nest(level + 1, target);
  printf("left %d, ", level);
}

static int comparisons;

static int impatient(const void *a, const void *b) {
  if (++comparisons == 5) longjmp(escape, 1);
  return *(const int *)a - *(const int *)b;
}

int main(void) {
  switch (setjmp(escape)) {
  case 0: dive(5000, 0); break;
  case 1: puts("zero became one"); dive(3, 9); break;
  case 9: puts("nine"); break;
  default: puts("another value");
  }

  for (int target = 0; target < 6; target += 2) {
    nest(0, target);
    puts("done");
  }

  int numbers[] = {9, 4, 7, 1, 8, 2, 6, 3};
  if (!setjmp(escape)) qsort(numbers, 8, sizeof *numbers, impatient);
  printf("%d comparisons\n", comparisons);

  // A stack that was not restored would overflow.
  volatile unsigned jumps = 0, sum = 0;
  if (setjmp(escape)) sum = sum * 31 + jumps;
  if (++jumps < 20000) dive(jumps % 9, 1);
  printf("%u jumps, %08x\n", jumps, sum);
}
