// Two objects trap on many threads at once, from their first use, on small stacks.
#include "check.h"

#include "one.h"
#include "two.h"

enum { THREADS = 4, ROUNDS = 200 };

static pthread_barrier_t start;

static int into_two(one_instance *m, void *two) { return m ? two_peek(two, -1, NULL) : 0; }
static int nothing(two_instance *m, void *user) { return !m || user; }

static void *work(void *argument) {
  int32_t own = (int32_t)(intptr_t)argument, got;
  one_instance *one;
  two_instance *two;
  pthread_barrier_wait(&start);
  OK(two_new(&(two_imports){.env_hook = nothing}, &two));
  OK(one_new(&(one_imports){.user = two, .env_hook = into_two}, &one));
  OK(one_poke(one, 0, own));
  for (int i = 0; i < ROUNDS; i++) {
    EQUAL(one_peek(one, 65536, NULL), INGOT_TRAP_MEMORY_BOUNDS);
    EQUAL(one_call_hook(one), INGOT_TRAP_MEMORY_BOUNDS);
    if (i % 50 == 0) EQUAL(two_forever(two), INGOT_TRAP_STACK_EXHAUSTED);
    OK(one_peek(one, 0, &got));
    EQUAL(got, own);
    OK(two_peek(two, 0, &got));
    EQUAL(got, 0);
  }
  one_free(one);
  two_free(two);
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  pthread_attr_t small;
  OK(pthread_attr_init(&small));
  OK(pthread_attr_setstacksize(&small, 128 << 10));
  OK(pthread_barrier_init(&start, NULL, THREADS));
  for (intptr_t i = 0; i < THREADS; i++) OK(pthread_create(&threads[i], &small, work, (void *)(i + 1)));
  for (int i = 0; i < THREADS; i++) OK(pthread_join(threads[i], NULL));
  return 0;
}
