// What the hosts share. Each exits with 0 only if all its checks hold.
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EQUAL(got, want) equal((long long)(got), (long long)(want), #got, __LINE__)
#define OK(call) EQUAL(call, 0)
#define TRUE(condition) EQUAL(!!(condition), 1)

static inline void equal(long long got, long long want, const char *what, int line) {
  if (got != want) {
    fprintf(stderr, "line %d: %s is %lld, want %lld\n", line, what, got, want);
    _exit(1);
  }
}
