// Runs a WASI command that was built as an object, with the working directory granted.
#include <stdio.h>

#include "app.h"

int main(int argc, const char **argv) {
  app_imports imports = {.wasi = {.args = argv, .dirs = &(app_dir){.host = "."}, .dir_count = 1, .stdio = (int[]){0, 1, 2}}};
  app_instance *m;
  int trap = app_new(&imports, &m);
  if (!trap) trap = app__start(m);
  if (trap == INGOT_TRAP_EXIT && m) return (int)app_exit_status(m);
  if (trap) fprintf(stderr, "%s\n", app_trap_message(trap));
  return trap != INGOT_OK;
}
