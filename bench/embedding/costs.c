// Measures a call into an empty export, and making and freeing an instance. Rounds
// are short, so that the median one is not interrupted by other work.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "small.h"

enum { ROUNDS = 301, CALLS = 50000, INSTANCES = 20 };

__attribute__((noipa)) static int plain(small_instance *m) { return 0; }

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static double median(double *samples) {
  qsort(samples, ROUNDS, sizeof *samples, ascending);
  return samples[ROUNDS / 2];
}

int main(void) {
  double c[ROUNDS], export[ROUNDS], new[ROUNDS] = {0}, release[ROUNDS] = {0};
  int failed = 0;
  for (int round = 0; round < ROUNDS; round++) {
    small_instance *m;
    for (int i = 0; i < INSTANCES; i++) {
      double start = now();
      failed |= small_new(NULL, &m);
      double made = now();
      small_free(m);
      new[round] += (made - start) / INSTANCES;
      release[round] += (now() - made) / INSTANCES;
    }
    if (small_new(NULL, &m)) return 1;
    double start = now();
    for (int i = 0; i < CALLS; i++) failed |= plain(m);
    double middle = now();
    for (int i = 0; i < CALLS; i++) failed |= small_empty(m);
    c[round] = (middle - start) / CALLS;
    export[round] = (now() - middle) / CALLS;
    small_free(m);
  }
  printf("C call %.1f ns, export call %.1f ns, new %.1f us, free %.1f us\n", median(c), median(export), median(new) / 1e3,
         median(release) / 1e3);
  return failed;
}
