// A C host for calc.wat.
#include <stdio.h>
#include <string.h>

#include "calc.h"

static int report(calc_instance *m, void *user, int32_t total) {
  (void)m;
  fprintf(user, "so far: %d\n", total);
  return INGOT_OK;
}

int main(void) {
  calc_imports imports = {.user = stdout, .env_report = report};
  calc_instance *m;
  int trap = calc_new(&imports, &m);
  if (trap) {
    fprintf(stderr, "cannot start calc: %s\n", calc_trap_message(trap));
    return 1;
  }

  int32_t quotient, remainder, total;
  printf("1 / 0: %s\n", calc_trap_message(calc_divide(m, 1, 0, NULL, NULL)));
  if (calc_divide(m, 17, 5, &quotient, &remainder) == INGOT_OK)
    printf("17 / 5: %d, remainder %d\n", quotient, remainder);
  printf("divisions: %d\n", *calc_divisions(m));

  size_t size;
  uint8_t *memory = calc_memory(m, &size);
  memcpy(memory, (uint8_t[]){10, 20, 30}, 3);
  if (calc_sum(m, 0, 3, &total) == INGOT_OK) printf("sum: %d\n", total);
  printf("past the end: %s\n", calc_trap_message(calc_sum(m, (int32_t)size, 1, NULL)));

  calc_free(m);
  return 0;
}
