// An exception stops at the innermost call from C, and tail calls take no stack.
#include "check.h"

#include "control.h"

static int depth, returned;

// With n above 0 it has the guest throw, from n calls of itself further in.
static int hook(control_instance *m, void *pass_on, int32_t n, int32_t *result) {
  *result = 5;
  if (n == 0) return INGOT_OK;
  depth++;
  int code = n == 1 ? control_throw(m, 1, NULL) : control_guarded(m, n - 1, result);
  returned++;
  if (n == 1) {
    EQUAL(code, INGOT_TRAP_UNCAUGHT_EXCEPTION);
    *result = 1;
  }
  return *(int *)pass_on ? code : INGOT_OK;
}

int main(void) {
  control_instance *m;
  int pass_on = 0;
  int32_t got = 42;
  OK(control_new(&(control_imports){.user = &pass_on, .env_hook = hook}, &m));
  EQUAL(control_throw(m, 1, &got), INGOT_TRAP_UNCAUGHT_EXCEPTION);
  EQUAL(got, 42);
  OK(control_catch(m, 1, &got));
  EQUAL(got, 10);
  EQUAL(control_catch(m, 2, NULL), INGOT_TRAP_UNCAUGHT_EXCEPTION);
  EQUAL(control_catch(m, 3, NULL), INGOT_TRAP_UNCAUGHT_EXCEPTION);

  OK(control_guarded(m, 3, &got));
  EQUAL(got, 1);
  OK(control_catch_after_hook(m, 1, &got));
  EQUAL(got, 10);
  pass_on = 1;
  EQUAL(control_guarded(m, 3, &got), INGOT_TRAP_UNCAUGHT_EXCEPTION);
  EQUAL(depth, 7);
  EQUAL(returned, 7);

  OK(control_rewire(m));
  OK(control_spin(m, 1000000, &got));
  EQUAL(got, 5);
  OK(control_spin(m, 0, &got));
  EQUAL(got, 5);
  EQUAL(control_dive(m, 0, NULL), INGOT_TRAP_STACK_EXHAUSTED);
  EQUAL(control_around(m, 0, NULL), INGOT_TRAP_STACK_EXHAUSTED);
  EQUAL(control_throw_while_diving(m, 0, NULL), INGOT_TRAP_STACK_EXHAUSTED);
  OK(control_catch(m, 1, &got));
  EQUAL(got, 10);
  control_free(m);
  return 0;
}
