// A heap goes with its instance, whatever handles remain, and so does every memory.
#include "check.h"
#include "usage.h"

#include "control.h"
#include "mem.h"
#include "unmade.h"

static int proceed(unmade_instance *m, void *code, unmade_ingot_ref kept) { return m && kept ? *(int *)code : -1; }

static void cycle(int number) {
  unmade_instance *m;
  int code = number % 2 * INGOT_TRAP_HOST;
  EQUAL(unmade_new(&(unmade_imports){.user = &code, .env_proceed = proceed}, &m), code);
  unmade_free(m);
  if (number % 50) return;

  mem_instance *memories;
  OK(mem_new(NULL, &memories));
  OK(mem_grow(memories, 2, NULL, NULL, NULL));
  mem_free(memories);

  // This heap is mapped only by the first throw.
  control_imports never_called;
  memset(&never_called, 1, sizeof never_called);
  control_instance *thrower;
  OK(control_new(&never_called, &thrower));
  OK(control_catch(thrower, number % 100 == 0, NULL));
  control_free(thrower);
}

int main(void) {
  repeat_without_leaks(cycle, CYCLES);
  return 0;
}
