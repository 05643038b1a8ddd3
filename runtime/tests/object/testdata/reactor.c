// The guest for wasi.c and leaks.c.
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <wasi/api.h>

#define EXPORT(name) __attribute__((export_name(#name))) int name

static int constructed;

__attribute__((constructor)) static void construct(void) {
  constructed++;
  if (getenv("FAIL")) abort();
}

EXPORT(constructions)(void) { return constructed; }
EXPORT(greet)(void) { return printf("hello, %s\n", getenv("NAME") ?: "nobody") < 0 || fflush(stdout); }
EXPORT(hang_up)(void) { return close(STDOUT_FILENO); }
EXPORT(quit)(int status) { exit(status); }
EXPORT(seconds)(void) { return (int)time(NULL); }
EXPORT(peek)(volatile char *address) { return *address; }

EXPORT(argument_bytes)(void) {
  __wasi_size_t count, size;
  return __wasi_args_sizes_get(&count, &size) ? -1 : (int)size;
}

EXPORT(create)(void) { return close(open("/data/new", O_WRONLY | O_CREAT)) || unlink("/data/new") ? -1 : 0; }

// These two leave what they open for the instance to close.
EXPORT(first_byte)(int escaping) {
  FILE *file = fopen(escaping ? "/data/../secret" : "/data/file", "r");
  return file ? fgetc(file) : -1;
}

EXPORT(entries)(void) {
  int count = 0;
  for (DIR *dir = opendir("/data"); dir && readdir(dir);) count++;
  return count;
}
