// Instances on several threads grow, wait and notify at once, and never wake each other.
#include "check.h"
#include "shared.h"

static void *use(void *unused) {
  shared_instance *m;
  int32_t result;
  OK(shared_new(NULL, &m));
  for (int32_t pages = 1; pages < 200; pages++) {
    int32_t address = pages << 16;
    TRUE(shared_wait32(m, address, 0, 0, &result) != 0);
    OK(shared_grow(m, 1, &result));
    EQUAL(result, pages);
    OK(shared_add(m, address + 4, 1, &result));
    OK(shared_wait64(m, address, 0, -1, &result));
    EQUAL(result, 1);
    OK(shared_wait32(m, address, 0, 100000, &result));
    EQUAL(result, 2);
    OK(shared_notify(m, address, &result));
    EQUAL(result, 0);
  }
  OK(shared_grow(m, 1, &result));
  EQUAL(result, -1);
  shared_free(m);
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) OK(pthread_create(&threads[i], NULL, use, NULL));
  for (int i = 0; i < 4; i++) OK(pthread_join(threads[i], NULL));
}
