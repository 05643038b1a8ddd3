// Instances that are made, trap and are freed leave nothing behind, nor do those that cannot be made.
#include "check.h"
#include "usage.h"

#include "lib.h"
#include "reactor.h"

enum { CYCLES = 10000 };

static void cycle(int number) {
  reactor_dir dirs[] = {{.host = "granted", .guest = "/data"}, {.host = "absent"}};
  reactor_imports imports = {.wasi = {.dirs = dirs, .dir_count = 1, .stdio = (int[]){0, 1, 2}}};
  reactor_instance *m;
  int32_t result;
  OK(reactor_new(&imports, &m));
  OK(reactor_first_byte(m, 0, &result));
  EQUAL(result, 'f');
  OK(reactor_entries(m, NULL));
  EQUAL(reactor_peek(m, -1, NULL), INGOT_TRAP_MEMORY_BOUNDS);
  reactor_free(m);
  if (number % 50) return;

  imports.wasi.env = (const char *[]){"FAIL=1", NULL};
  EQUAL(reactor_new(&imports, &m), INGOT_TRAP_UNREACHABLE);
  imports.wasi.dir_count = 2;
  EQUAL(reactor_new(&imports, &m), INGOT_ERROR_BAD_GRANT);

  lib_imports never_called;
  memset(&never_called, 1, sizeof never_called);
  lib_instance *tables;
  OK(lib_new(&never_called, &tables));
  OK(lib_install(tables, 9000, NULL));
  OK(lib_grow(tables, 5, NULL));
  EQUAL(lib_descend(tables, -1, 0, NULL), INGOT_TRAP_STACK_EXHAUSTED);
  lib_free(tables);
}

int main(void) {
  repeat_without_leaks(cycle, CYCLES);
  return 0;
}
