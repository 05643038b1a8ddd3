// Each memory has its own bytes and bounds, and C's threads can share one with the guest.
#include "check.h"

#include <sched.h>

#include "mem.h"

#define OUTSIDE(call) EQUAL(call, INGOT_TRAP_MEMORY_BOUNDS)

enum { PAGE = 65536, ADDITIONS = 100000, WOKEN = 0, NOT_EQUAL, TIMED_OUT };

static void bounds(mem_instance *m, int32_t pages) {
  size_t size;
  int32_t got, end = pages * PAGE;
  uint8_t *bytes[] = {mem_shared(m, &size), mem_wide(m, NULL), mem_ninth(m, NULL)};
  EQUAL(size, end);
  for (int i = 0; i < 3; i++) bytes[i][end - 1] = i + 1;
  OK(mem_peek_shared(m, end - 1, &got));
  EQUAL(got, 1);
  OK(mem_peek_wide(m, end - 1, &got));
  EQUAL(got, 2);
  OK(mem_peek_ninth(m, end - 1, &got));
  EQUAL(got, 3);
  OUTSIDE(mem_peek_shared(m, end, NULL));
  OUTSIDE(mem_peek_plain(m, 2 * PAGE, NULL));
  OUTSIDE(mem_peek_ninth(m, end, NULL));
  OUTSIDE(mem_peek_wide(m, end, NULL));
  for (int bit = 18; bit < 64; bit++) OUTSIDE(mem_peek_wide(m, (int64_t)(UINT64_C(1) << bit), NULL));
  OUTSIDE(mem_peek_wide(m, -1, NULL));
}

static void *add_and_wake(void *word) {
  for (int i = 0; i < ADDITIONS; i++) __atomic_fetch_add((int32_t *)word, 1, __ATOMIC_SEQ_CST);
  while (mem_ingot_notify((int32_t *)word + 1, 5) == 0) sched_yield();
  return NULL;
}

static void atomics(mem_instance *m) {
  int32_t got, *words = (int32_t *)mem_shared(m, NULL);
  OK(mem_wait(m, 4, 1, -1, &got));
  EQUAL(got, NOT_EQUAL);
  OK(mem_wait(m, 4, 0, 1000000, &got));
  EQUAL(got, TIMED_OUT);
  OK(mem_notify(m, 4, &got));
  EQUAL(got, 0);
  EQUAL(mem_add(m, 1, 1, NULL), INGOT_TRAP_UNALIGNED_ATOMIC);
  OUTSIDE(mem_wait(m, 4 * PAGE, 0, -1, NULL));
  EQUAL(mem_wait_unshared(m, NULL), INGOT_TRAP_UNSHARED_MEMORY);

  pthread_t thread;
  OK(pthread_create(&thread, NULL, add_and_wake, words));
  for (int i = 0; i < ADDITIONS; i++) OK(mem_add(m, 0, 1, NULL));
  OK(mem_wait(m, 4, 0, -1, &got));
  EQUAL(got, WOKEN);
  OK(pthread_join(thread, NULL));
  EQUAL(words[0], 2 * ADDITIONS);
}

int main(void) {
  mem_instance *m, *other;
  int32_t got, ninth;
  int64_t wide;
  OK(mem_new(NULL, &m));
  OK(mem_new(NULL, &other));
  OK(mem_spread(m));
  bounds(m, 1);
  OK(mem_grow(m, 2, &got, &wide, &ninth));
  TRUE(got == 1 && wide == 1 && ninth == 1);
  bounds(m, 3);
  OK(mem_grow(m, 2, &got, &wide, &ninth));
  TRUE(got == -1 && wide == -1 && ninth == 3);
  OK(memcmp(mem_ninth(m, NULL), "wide", 4));
  bounds(other, 1);

  OK(mem_random(m, PAGE, &got));
  EQUAL(got, 0);
  TRUE(memcmp(mem_memory(m, NULL) + PAGE, (char[16]){0}, 16));

  void *element;
  OK(mem_append(m, &got, 1, &wide));
  EQUAL(wide, 2);
  OK(mem_append(m, &got, INT64_C(1) << 32, &wide));
  EQUAL(wide, -1);
  OK(mem_element(m, 2, &element));
  TRUE(element == &got);
  EQUAL(mem_element(m, (INT64_C(1) << 32) + 2, NULL), INGOT_TRAP_TABLE_BOUNDS);

  atomics(m);
  EQUAL(*mem_shared(other, NULL), 0);
  mem_free(m);
  mem_free(other);
  return 0;
}
