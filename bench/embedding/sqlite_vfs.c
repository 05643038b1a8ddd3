// What SQLite needs of a system in order to keep databases in memory.
#include "sqlite3.h"

static int no_open(sqlite3_vfs *v, const char *n, sqlite3_file *f, int fl, int *o) { return SQLITE_CANTOPEN; }
static int no_random(sqlite3_vfs *v, int n, char *out) { for (int i = 0; i < n; i++) out[i] = (char)i; return n; }
static sqlite3_vfs no_files = {.iVersion = 1, .szOsFile = 64, .mxPathname = 256, .zName = "none", .xOpen = no_open, .xRandomness = no_random};
int sqlite3_os_init(void) { return sqlite3_vfs_register(&no_files, 1); }
int sqlite3_os_end(void) { return SQLITE_OK; }
