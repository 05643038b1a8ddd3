// The heap is limited to 4 MiB. A full one is sound, and has room again once C lets go.
#include "check.h"

#include "heap.h"

enum { MOST = 3 << 20 };

static int never(heap_instance *m, void *user, heap_ingot_ref node, int32_t depth, heap_ingot_ref *result) {
  return m || user || node || depth || result;
}

int main(void) {
  heap_instance *m, *other;
  heap_ingot_ref array, node;
  int32_t got;
  OK(heap_new(&(heap_imports){.env_visit = never}, &m));
  OK(heap_new(&(heap_imports){.env_visit = never}, &other));
  OK(heap_cons(m, 6, NULL, &node));
  for (int round = 0; round < 3; round++) {
    EQUAL(heap_hoard(m), INGOT_TRAP_OUT_OF_MEMORY);
    OK(heap_sum_kept(m, &got));
    TRUE(got > MOST / 16 && got < (4 << 20) / 12);
    OK(heap_bytes(other, MOST, NULL));
    OK(heap_ingot_set_kept(m, NULL));

    OK(heap_bytes(m, MOST, &array));
    EQUAL(heap_bytes(m, MOST, NULL), INGOT_TRAP_OUT_OF_MEMORY);
    OK(heap_length(m, array, &got));
    EQUAL(got, MOST);
    OK(heap_ingot_release(m, array));

    // Neither a result that C ignores nor an exception that nothing caught stays alive.
    OK(heap_bytes(m, MOST, NULL));
    EQUAL(heap_fail_with_bytes(m, MOST), INGOT_TRAP_UNCAUGHT_EXCEPTION);
    OK(heap_bytes(m, MOST, NULL));
    EQUAL(heap_bytes(m, -1, NULL), INGOT_TRAP_OUT_OF_MEMORY);
  }
  OK(heap_sum(m, node, &got));
  EQUAL(got, 6);
  heap_free(m);
  heap_free(other);
  return 0;
}
