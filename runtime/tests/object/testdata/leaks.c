// Instances that are made, trap and are freed leave nothing behind, nor do those that cannot be made.
#include "check.h"

#include <dirent.h>

#include "lib.h"
#include "reactor.h"

enum { CYCLES = 10000 };

typedef struct {
  long pages, resident, mappings, descriptors;
} usage;

static usage measure(void) {
  usage u = {0};
  FILE *file = fopen("/proc/self/statm", "r");
  EQUAL(fscanf(file, "%ld %ld", &u.pages, &u.resident), 2);
  file = freopen("/proc/self/maps", "r", file);
  for (int c; (c = fgetc(file)) != EOF;) u.mappings += c == '\n';
  fclose(file);
  DIR *dir = opendir("/proc/self/fd");
  while (readdir(dir)) u.descriptors++;
  closedir(dir);
  return u;
}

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
  cycle(0);
  measure();
  usage before = measure();
  for (int i = 1; i <= CYCLES; i++) cycle(i);
  usage after = measure();
  EQUAL(after.pages, before.pages);
  EQUAL(after.mappings, before.mappings);
  EQUAL(after.descriptors, before.descriptors);
  // Linux counts resident pages only roughly.
  TRUE(after.resident < before.resident + 100);
  return 0;
}
