#include "lib.h"

int main(void) {
  lib_instance *m;
  int32_t total;
  return lib_new(NULL, &m) || lib_sum(m, 16, 100, &total);
}
