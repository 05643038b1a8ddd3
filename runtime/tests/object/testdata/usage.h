// What the process holds, for the hosts that look for leaks.
#include <dirent.h>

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

static void repeat_without_leaks(void (*cycle)(int), int cycles) {
  cycle(0);
  measure();
  usage before = measure();
  for (int i = 1; i <= cycles; i++) cycle(i);
  usage after = measure();
  EQUAL(after.pages, before.pages);
  EQUAL(after.mappings, before.mappings);
  EQUAL(after.descriptors, before.descriptors);
  // Linux counts resident pages only roughly.
  TRUE(after.resident < before.resident + 100);
}
