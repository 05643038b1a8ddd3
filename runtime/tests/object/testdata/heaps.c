// Two threads collect at once, each in an instance of its own.
#include "check.h"

#include "heap.h"

static pthread_barrier_t start;

static int visit(heap_instance *m, void *user, heap_ingot_ref node, int32_t depth, heap_ingot_ref *result) {
  OK(heap_churn(m, 100));
  return heap_cons(m, *(int32_t *)user + depth, heap_ingot_hand_over(node), result);
}

static void *work(void *own) {
  heap_instance *m;
  heap_ingot_ref list = NULL;
  int32_t got, value = *(int32_t *)own;
  pthread_barrier_wait(&start);
  OK(heap_new(&(heap_imports){.user = own, .env_visit = visit}, &m));
  for (int i = 1; i <= 300; i++) {
    OK(heap_cons(m, value, heap_ingot_hand_over(list), &list));
    OK(heap_descend(m, i, &got));
    EQUAL(got, 5 * i + 1 + value);
    EQUAL(heap_fail(m, list), INGOT_TRAP_UNCAUGHT_EXCEPTION);
    OK(heap_sum(m, list, &got));
    EQUAL(got, i * value);
  }
  heap_free(m);
  return NULL;
}

int main(void) {
  pthread_t threads[2];
  int32_t values[] = {3, 1000};
  OK(pthread_barrier_init(&start, NULL, 2));
  for (int i = 0; i < 2; i++) OK(pthread_create(&threads[i], NULL, work, &values[i]));
  for (int i = 0; i < 2; i++) OK(pthread_join(threads[i], NULL));
  return 0;
}
