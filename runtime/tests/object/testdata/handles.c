// Handles keep their objects through collections, and a bad one is refused.
#include "check.h"

#include "heap.h"

#define BAD(call) EQUAL(call, INGOT_ERROR_BAD_REFERENCE)

static heap_instance *m;

static heap_ingot_ref cons(int32_t value, heap_ingot_ref next) {
  heap_ingot_ref made;
  OK(heap_cons(m, value, next, &made));
  return made;
}

static int32_t sum(heap_ingot_ref list) {
  int32_t total;
  OK(heap_sum(m, list, &total));
  return total;
}

// It passes through the nursery more than once, and so moves every young object.
static void collect(void) { OK(heap_churn(m, CHURN)); }

static enum { RECURSE, GIVE_NULL, GIVE_NOTHING, GIVE_ARRAY, GIVE_RELEASED } behaviour;

static int visit(heap_instance *self, void *user, heap_ingot_ref node, int32_t depth, heap_ingot_ref *result) {
  TRUE(self == m && !user);
  int32_t below = 0;
  switch (behaviour) {
  case RECURSE:
    collect();
    if (depth > 0) OK(heap_descend(m, depth - 1, &below));
    EQUAL(heap_fail(m, node), INGOT_TRAP_UNCAUGHT_EXCEPTION);
    collect();
    EQUAL(sum(node), depth);
    *result = heap_ingot_hand_over(cons(below, NULL));
    break;
  case GIVE_NULL: *result = NULL; break;
  case GIVE_NOTHING: break;
  case GIVE_ARRAY: OK(heap_bytes(m, 1, result)); break;
  case GIVE_RELEASED: *result = node; break;
  }
  return heap_ingot_release(m, node);
}

static void survival(void) {
  heap_ingot_ref list = NULL, again, rest, small, named;
  int32_t got;
  for (int i = 1; i <= 100; i++) list = cons(i, heap_ingot_hand_over(list));
  OK(heap_small(m, -5, &small));
  OK(heap_name(m, 9, &got, &named));
  collect();
  EQUAL(sum(list), 5050);
  EQUAL(sum(named), 9);
  void *name;
  OK(heap_name_of(m, named, &name));
  TRUE(name == &got);
  OK(heap_small_value(m, small, &got));
  EQUAL(got, -5);

  OK(heap_last(m, 1, 2, 3, 4, 5, 6, 7, 8, list, NULL, &again, &rest));
  TRUE(again != list && rest == NULL);
  OK(heap_same(m, again, list, &got));
  EQUAL(got, 1);
  OK(heap_ingot_release(m, list));
  collect();
  OK(heap_split(m, again, &got, &rest));
  EQUAL(got, 100);
  EQUAL(sum(rest), 4950);

  OK(heap_shelve(m, heap_ingot_hand_over(rest)));
  collect();
  OK(heap_as_node(m, &rest));
  EQUAL(sum(rest), 4950);
  OK(heap_shelve(m, small));
  EQUAL(heap_as_node(m, &rest), INGOT_TRAP_CAST);
}

static void globals(void) {
  heap_ingot_ref got = cons(1, NULL), array;
  int32_t total;
  OK(heap_kept(m, &got));
  TRUE(got == NULL);
  OK(heap_origin(m, &got));
  OK(heap_ingot_set_kept(m, heap_ingot_hand_over(cons(3, got))));
  collect();
  OK(heap_bytes(m, 1, &array));
  BAD(heap_ingot_set_kept(m, array));
  OK(heap_sum_kept(m, &total));
  EQUAL(total, 80);
  OK(heap_kept(m, &got));
  EQUAL(sum(got), 80);
  OK(heap_ingot_set_kept(m, NULL));
  *heap_owner(m) = &total;
}

static void exceptions(void) {
  heap_ingot_ref node = cons(8, NULL), exception, payload, small;
  OK(heap_capture(m, node, &exception));
  OK(heap_ingot_release(m, node));
  collect();
  OK(heap_payload(m, exception, &payload));
  EQUAL(sum(payload), 8);
  OK(heap_small(m, 1, &small));
  BAD(heap_shelve(m, exception));
  BAD(heap_payload(m, payload, NULL));
  BAD(heap_payload(m, small, NULL));
  EQUAL(heap_payload(m, NULL, NULL), INGOT_TRAP_NULL_EXCEPTION);
}

static void refusals(void) {
  heap_ingot_ref node = cons(1, NULL), array, small;
  int32_t untouched = 42;
  OK(heap_bytes(m, 4, &array));
  OK(heap_small(m, 1, &small));
  BAD(heap_sum(m, array, &untouched));
  BAD(heap_sum(m, small, &untouched));
  BAD(heap_length(m, node, &untouched));
  BAD(heap_small_value(m, node, &untouched));
  BAD(heap_small_value(m, NULL, &untouched));
  BAD(heap_split(m, NULL, &untouched, NULL));
  BAD(heap_name_of(m, node, NULL));
  BAD(heap_name(m, 1, NULL, NULL));
  BAD(heap_nothing(m, node, NULL));
  BAD(heap_nothing(m, NULL, &node));
  OK(heap_nothing(m, NULL, NULL));
  BAD(heap_sum(m, (heap_ingot_ref)&node, &untouched));
  BAD(heap_shelve(m, (heap_ingot_ref)((uintptr_t)node + 100000)));
  EQUAL(untouched, 42);

  EQUAL(sum(heap_ingot_hand_over(node)), 1);
  BAD(heap_ingot_release(m, node));
  OK(heap_ingot_release(m, NULL));
  // The entry of node is used again each time, for longer than a handle can count.
  for (int i = 0; i < 140000; i++) {
    OK(heap_small(m, i, &small));
    BAD(heap_shelve(m, node));
    OK(heap_ingot_release(m, small));
  }

  for (behaviour = GIVE_NULL; behaviour <= GIVE_RELEASED; behaviour++) BAD(heap_descend(m, 0, NULL));
  behaviour = RECURSE;
}

int main(void) {
  OK(heap_new(&(heap_imports){.env_visit = visit}, &m));
  survival();
  globals();
  exceptions();
  refusals();
  int32_t total;
  OK(heap_descend(m, 5, &total));
  EQUAL(total, 3 * 15 + 6);
  heap_free(m);
  return 0;
}
