// A reactor sees what its instance was granted, and no more.
#include "check.h"

#include <time.h>

#include "reactor.h"

#define RETURNS(want, function, ...) (OK(function(__VA_ARGS__, &result)), EQUAL(result, want))

int main(void) {
  int32_t result;
  int ends[2];
  char variable[] = "NAME=world", guest_path[] = "/data", text[32] = "";
  OK(pipe(ends));
  reactor_dir dir = {.host = "granted", .guest = guest_path};
  reactor_imports imports = {.wasi = {
      .args = (const char *[]){"one", "three", NULL}, .env = (const char *[]){variable, NULL},
      .dirs = &dir, .dir_count = 1, .stdio = (int[]){-1, ends[1], -1},
  }};
  reactor_instance *granted, *bare, *failed;
  OK(reactor_new(&imports, &granted));
  OK(reactor_new(NULL, &bare));
  variable[5] = guest_path[1] = '?'; // the grants were copied

  RETURNS(1, reactor_constructions, granted);
  RETURNS(10, reactor_argument_bytes, granted);
  RETURNS('f', reactor_first_byte, granted, 0);
  RETURNS(-1, reactor_first_byte, granted, 1);
  RETURNS(0, reactor_create, granted);
  RETURNS(3, reactor_entries, granted);
  RETURNS(0, reactor_greet, granted);
  RETURNS(0, reactor_hang_up, granted);
  EQUAL(write(ends[1], "!", 1), 1);
  TRUE(read(ends[0], text, sizeof text - 1) > 0 && !strcmp(text, "hello, world\n!"));

  RETURNS(0, reactor_argument_bytes, bare);
  RETURNS(-1, reactor_first_byte, bare, 0);
  RETURNS(0, reactor_greet, bare); // the test sees that this prints nothing
  OK(reactor_seconds(bare, &result));
  TRUE(abs((int32_t)time(NULL) - result) < 3600);
  EQUAL(reactor_quit(bare, 300, NULL), INGOT_TRAP_EXIT);
  EQUAL(reactor_exit_status(bare), 300);
  RETURNS(1, reactor_constructions, bare);

  reactor_dir dirs[] = {{.host = ".", .guest = "/other"}, {.host = "granted", .guest = "/data", .read_only = 1}};
  reactor_instance *reader;
  OK(reactor_new(&(reactor_imports){.wasi = {.dirs = dirs, .dir_count = 2}}, &reader));
  RETURNS('f', reactor_first_byte, reader, 0);
  RETURNS(-1, reactor_create, reader);
  RETURNS(3, reactor_entries, reader);
  reactor_free(reader);

  dir.host = "absent";
  EQUAL(reactor_new(&imports, &failed), INGOT_ERROR_BAD_GRANT);
  dir.host = NULL;
  EQUAL(reactor_new(&imports, &failed), INGOT_ERROR_BAD_GRANT);
  EQUAL(reactor_new(&(reactor_imports){.wasi.stdio = (int[]){-1, 999, -1}}, &failed), INGOT_ERROR_BAD_GRANT);
  EQUAL(reactor_new(&(reactor_imports){.wasi.env = (const char *[]){"FAIL=1", NULL}}, &failed), INGOT_TRAP_UNREACHABLE);
  TRUE(failed == NULL);
  reactor_free(granted);
  reactor_free(bare);
  return 0;
}
