// Both objects are limited to three pages. One has a large stack, and one a small.
#include "check.h"

#include "roomy.h"
#include "tight.h"

#define CHECK(p, depth, want)                        \
  p##_imports p##_never_called;                      \
  memset(&p##_never_called, 1, sizeof(p##_imports)); \
  p##_instance *p;                                   \
  OK(p##_new(&p##_never_called, &p));                \
  OK(p##_grow(p, 3, &old));                          \
  EQUAL(old, -1);                                    \
  OK(p##_grow(p, 2, &old));                          \
  EQUAL(old, 1);                                     \
  EQUAL(p##_descend(p, depth, 0, NULL), want)

int main(void) {
  int32_t old;
  CHECK(roomy, 500000, INGOT_OK);
  CHECK(tight, 10000, INGOT_TRAP_STACK_EXHAUSTED);
  return 0;
}
