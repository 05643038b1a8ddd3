// An externref comes back as it went, whether C made it or the guest did.
#include "check.h"

#include "ext.h"

static int swap(ext_instance *m, void *user, void *a, void *b, void **first, void **second) {
  *first = b;
  *second = a;
  return ext_cell(m, !user, NULL);
}

int main(void) {
  ext_instance *m;
  ext_ingot_ref pair, inner;
  void *cell, *a, *b;
  int32_t got;
  OK(ext_new(&(ext_imports){.env_swap = swap}, &m));
  OK(ext_cell(m, 12, &cell));

  void *pointers[] = {&got, (void *)1, (void *)2, (void *)-1, (void *)0x100000001, (void *)0x8000000000000000, NULL};
  for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++) {
    void *own = pointers[i];
    OK(ext_pair(m, cell, own, &pair));
    OK(ext_ingot_set_slot(m, own));
    OK(ext_parts(m, ext_ingot_hand_over(pair), &a, &b));
    TRUE(b == own);
    OK(ext_same(m, a, cell, &got));
    EQUAL(got, 1);
    OK(ext_ingot_release(m, a));
    OK(ext_ingot_release(m, b));

    OK(ext_swapped(m, cell, own, &a, &b));
    TRUE(a == own);
    OK(ext_value(m, b, &got));
    EQUAL(got, 12);
    OK(ext_alias(m, &a));
    TRUE(a == own);
    if (!own) continue;

    OK(ext_swapped(m, own, &pair, &a, &b));
    TRUE(a == &pair && b == own);
    EQUAL(ext_value(m, own, NULL), INGOT_TRAP_CAST);
    OK(ext_inward(m, own, &inner));
    EQUAL(ext_comparable(m, inner), INGOT_ERROR_BAD_REFERENCE);
    OK(ext_outward(m, inner, &a));
    TRUE(a == own);
  }

  OK(ext_small(m, 7, &a));
  OK(ext_small(m, 7, &b));
  OK(ext_same(m, a, b, &got));
  EQUAL(got, 1);

  EQUAL(ext_value(m, NULL, NULL), INGOT_ERROR_BAD_REFERENCE);
  EQUAL(ext_swapped(m, NULL, cell, NULL, NULL), INGOT_ERROR_BAD_REFERENCE);
  OK(ext_exception(m, &inner));
  EQUAL(ext_inward(m, inner, NULL), INGOT_ERROR_BAD_REFERENCE);
  OK(ext_ingot_release(m, cell));
  EQUAL(ext_ingot_set_alias(m, cell), INGOT_ERROR_BAD_REFERENCE);
  ext_free(m);
  return 0;
}
