// Runs SQL on four threads, each with its own instance of SQLite as a reactor, and
// compares every row with what native SQLite gives.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "db.h"
#include "sqlite3.h"

enum { THREADS = 4 };

static const char *const statements[] = {
    "create table t(id integer primary key, grp int, score real, name text)",
    "with recursive n(i) as (select 1 union all select i+1 from n where i<50000)"
    " insert into t select i, i*7919%%1000, (i*104729+%d)%%100003/7.0, printf('item-%%x', i*2654435761%%16777213) from n",
    "create index by_name on t(name)",
    "select grp, count(*), sum(score), max(name) from t group by grp order by sum(score) desc, grp",
    "update t set score=score*3 where grp<300",
    "select id, score, name from t where name like '%%a%%%d%%' order by name, id",
};
enum { STATEMENTS = sizeof statements / sizeof *statements };

typedef struct {
  int number;
  char *rows;
  size_t size;
} job;

#define MUST(call) must(call, #call)
static void must(int trap, const char *what) {
  if (trap) {
    fprintf(stderr, "%s: %s\n", what, db_trap_message(trap));
    exit(1);
  }
}

// guest returns size bytes of the guest's memory, trusting neither number.
static char *guest(db_instance *m, int32_t address, size_t size) {
  size_t limit;
  uint8_t *bytes = db_memory(m, &limit);
  if ((uint32_t)address + size > limit) abort();
  return (char *)bytes + (uint32_t)address;
}

static int32_t load(db_instance *m, int32_t address) {
  int32_t word;
  memcpy(&word, guest(m, address, sizeof word), sizeof word);
  return word;
}

static void *run_sandboxed(void *argument) {
  job *j = argument;
  FILE *rows = open_memstream(&j->rows, &j->size);
  db_instance *m;
  int32_t out, text, status, columns, value, length;
  MUST(db_new(NULL, &m));
  MUST(db_malloc(m, 4, &out));
  MUST(db_malloc(m, 1024, &text));
  strcpy(guest(m, text, 1024), ":memory:");
  MUST(db_sqlite3_open(m, text, out, &status));
  int32_t db = load(m, out);
  for (int i = 0; i < STATEMENTS; i++) {
    snprintf(guest(m, text, 1024), 1024, statements[i], j->number);
    MUST(db_sqlite3_prepare_v2(m, db, text, -1, out, 0, &status));
    int32_t statement = load(m, out);
    MUST(db_sqlite3_column_count(m, statement, &columns));
    while (MUST(db_sqlite3_step(m, statement, &status)), status == SQLITE_ROW) {
      for (int c = 0; c < columns; c++) {
        MUST(db_sqlite3_column_text(m, statement, c, &value));
        MUST(db_sqlite3_column_bytes(m, statement, c, &length));
        fprintf(rows, "%.*s\n", length, guest(m, value, (uint32_t)length));
      }
    }
    fprintf(rows, "status %d\n", status);
    MUST(db_sqlite3_finalize(m, statement, NULL));
  }
  MUST(db_export_free(m, text));
  db_free(m);
  fclose(rows);
  return NULL;
}

static void run_native(job *j) {
  FILE *rows = open_memstream(&j->rows, &j->size);
  sqlite3 *db;
  sqlite3_open(":memory:", &db);
  for (int i = 0; i < STATEMENTS; i++) {
    char text[1024];
    snprintf(text, sizeof text, statements[i], j->number);
    sqlite3_stmt *statement;
    sqlite3_prepare_v2(db, text, -1, &statement, NULL);
    int status;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW)
      for (int c = 0; c < sqlite3_column_count(statement); c++) fprintf(rows, "%s\n", sqlite3_column_text(statement, c));
    if (status != SQLITE_DONE) abort();
    fprintf(rows, "status %d\n", status);
    sqlite3_finalize(statement);
  }
  sqlite3_close(db);
  fclose(rows);
}

int main(void) {
  pthread_t threads[THREADS];
  job jobs[THREADS];
  for (int i = 0; i < THREADS; i++) {
    jobs[i] = (job){.number = i};
    pthread_create(&threads[i], NULL, run_sandboxed, &jobs[i]);
  }
  int differences = 0;
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    job native = {.number = i};
    run_native(&native);
    int same = strcmp(native.rows, jobs[i].rows) == 0;
    printf("thread %d: %zu bytes of rows, %s\n", i, jobs[i].size, same ? "the same as native" : "DIFFERENT from native");
    differences += !same;
  }
  return differences;
}
