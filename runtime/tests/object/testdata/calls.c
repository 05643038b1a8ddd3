// Values, traps and calls in both directions, on one thread.
#include "check.h"

#include <math.h>

#include "lib.h"

enum { PAGE = 65536, ECHO = 0, RAISE = -1, SILENT = -2, MEDDLE = -3, TRAP_INSIDE = -4, RECURSE = -5 };

static int user, depth;

static int hook(lib_instance *m, void *data, int32_t request, int32_t *result) {
  TRUE(data == &user);
  switch (request) {
    case RAISE:
      return INGOT_TRAP_HOST + 5;
    case SILENT:
      return INGOT_OK;
    case MEDDLE:
      OK(lib_grow(m, 300, NULL));
      *lib_count(m) = 40;
      return lib_store(m, 0, 2);
    case TRAP_INSIDE:
      EQUAL(lib_descend(m, 10, -1, NULL), INGOT_TRAP_MEMORY_BOUNDS);
      EQUAL(lib_descend(m, -1, 0, NULL), INGOT_TRAP_STACK_EXHAUSTED);
      return INGOT_OK;
    case RECURSE:
      depth++;
      return lib_hook(m, RECURSE, result);
  }
  // An import runs on the host's stack, aligned as C expects.
  _Alignas(16) volatile char aligned = 0;
  volatile uintptr_t address = (uintptr_t)&aligned;
  EQUAL(address % 16, 0);
  *result = request + 1;
  return INGOT_OK;
}

#define GROUP(n) int32_t i##n, double d##n, int64_t l##n, float f##n
#define VALUES(n) -n, n + 0.5, n * 0x100000001LL, n + 0.25f
#define CHECK_GROUP(n) TRUE(i##n == -n && d##n == n + 0.5 && l##n == n * 0x100000001LL && f##n == n + 0.25f)

static int wide(lib_instance *m, void *data, GROUP(1), GROUP(2), GROUP(3), GROUP(4), GROUP(5), const lib_v128 *v, void *ref,
                int32_t *i, double *d, int64_t *l, float *f, lib_v128 *v_out, void **ref_out) {
  TRUE(m && data == &user);
  CHECK_GROUP(1), CHECK_GROUP(2), CHECK_GROUP(3), CHECK_GROUP(4), CHECK_GROUP(5);
  *i = i5, *d = d5, *l = l5, *f = f5, *v_out = *v, *ref_out = ref;
  return INGOT_OK;
}

static void values(lib_instance *m) {
  struct { char misalign; lib_v128 in, out; } v = {.in = {"fifteen letters"}};
  int32_t i[2] = {0, 99};
  float f[2] = {0, 99};
  double d;
  int64_t l;
  void *ref;
  OK(lib_wide(m, VALUES(1), VALUES(2), VALUES(3), VALUES(4), VALUES(5), &v.in, &depth, i, &d, &l, f, &v.out, &ref));
  TRUE(i[0] == -5 && d == 5.5 && l == 0x500000005 && f[0] == 5.25f && ref == &depth && !memcmp(&v.in, &v.out, 16));
  TRUE(i[1] == 99 && f[1] == 99);

  // C may leave anything above a 32-bit argument.
  void (*volatile untyped)(void) = (void (*)(void))lib_widen;
  OK(((int (*)(lib_instance *, uint64_t, int64_t *))untyped)(m, 0xdeadbeef80000001, &l));
  EQUAL(l, 0x80000001);
  untyped = (void (*)(void))lib_load;
  OK(((int (*)(lib_instance *, uint64_t, int32_t *))untyped)(m, 0xdeadbeef00000010, i));
  TRUE(!memcmp(i, "hell", 4));
  OK(lib_near_base(m, &l));
  EQUAL(l, 0x60000010);

  OK(lib_bump(m));
  TRUE(*lib_count(m) == 8 && *lib_pi(m) == 3.25 && *lib_handle(m) == NULL);
}

static void traps(lib_instance *m) {
  int32_t result = 99;
  EQUAL(lib_unreachable(m), INGOT_TRAP_UNREACHABLE);
  EQUAL(lib_divide(m, 1, 0, &result), INGOT_TRAP_DIVIDE_BY_ZERO);
  EQUAL(lib_divide(m, INT32_MIN, -1, &result), INGOT_TRAP_INTEGER_OVERFLOW);
  EQUAL(lib_truncate(m, NAN, &result), INGOT_TRAP_INVALID_CONVERSION);
  EQUAL(lib_dispatch(m, 2, 0, &result), INGOT_TRAP_CALL_TYPE);
  EQUAL(lib_dispatch(m, 3, 0, &result), INGOT_TRAP_UNINITIALIZED_ELEMENT);
  EQUAL(lib_dispatch(m, 4, 0, &result), INGOT_TRAP_UNDEFINED_ELEMENT);
  EQUAL(lib_install(m, 20000, &result), INGOT_TRAP_TABLE_BOUNDS);
  EQUAL(lib_load(m, PAGE - 3, &result), INGOT_TRAP_MEMORY_BOUNDS);
  EQUAL(lib_load(m, -1, &result), INGOT_TRAP_MEMORY_BOUNDS);
  EQUAL(lib_load_far(m, 32, &result), INGOT_TRAP_MEMORY_BOUNDS);
  EQUAL(lib_load_far(m, -1, &result), INGOT_TRAP_MEMORY_BOUNDS);
  EQUAL(lib_descend(m, -1, 0, &result), INGOT_TRAP_STACK_EXHAUSTED);
  EQUAL(lib_sink(m), INGOT_TRAP_STACK_EXHAUSTED);
  EQUAL(result, 99);
  EQUAL(lib_store(m, PAGE - 7, -1), INGOT_TRAP_MEMORY_BOUNDS);
  EQUAL(lib_fill(m, PAGE - 4, 5), INGOT_TRAP_MEMORY_BOUNDS);
  OK(lib_load(m, PAGE - 4, &result));
  EQUAL(result, 0);

  // A fault in the deepest frame that fits still has room to be handled.
  int32_t fits = 0;
  for (int32_t step = 1 << 20; step; step /= 2)
    if (lib_descend(m, fits + step, 0, NULL) == INGOT_OK) fits += step;
  TRUE(fits > 10000);
  EQUAL(lib_descend(m, fits, -1, NULL), INGOT_TRAP_MEMORY_BOUNDS);

  OK(lib_dispatch(m, 0, 4, &result));
  EQUAL(result, 8);
  OK(lib_install(m, 20000, &result));
  EQUAL(result, 42);

  TRUE(!strcmp(lib_trap_message(INGOT_TRAP_MEMORY_BOUNDS), "out of bounds memory access"));
  TRUE(!strcmp(lib_trap_message(50), "unknown trap"));
  TRUE(!strcmp(lib_trap_message(-1), "trap raised by the host"));
}

static void imports(lib_instance *m) {
  int32_t result;
  OK(lib_dispatch(m, 1, 4, &result));
  EQUAL(result, 5);
  OK(lib_hook(m, SILENT, &result));
  EQUAL(result, 0);
  EQUAL(lib_around_hook(m, RAISE, &result), INGOT_TRAP_HOST + 5);
  OK(lib_around_hook(m, TRAP_INSIDE, &result));
  EQUAL(result, 2);
  OK(lib_around_hook(m, MEDDLE, &result));
  EQUAL(result, 42);
  for (int round = 1; round <= 2; round++) {
    EQUAL(lib_hook(m, RECURSE, &result), INGOT_TRAP_STACK_EXHAUSTED);
    EQUAL(depth, 128 * round);
  }
}

static void memory(lib_instance *m) {
  size_t before, after;
  int32_t result;
  lib_memory(m, &before)[100] = 9;
  OK(lib_across_grow(m, 100, 1000, &result));
  EQUAL(result, 10 + 'h');
  uint8_t *bytes = lib_memory(m, &after);
  TRUE(after == before + 1000 * PAGE && bytes[8] == 5 && bytes[after - 1] == 0 && bytes == lib_memory(m, NULL));
  OK(lib_load(m, after - 4, NULL));
  EQUAL(lib_load(m, after - 3, NULL), INGOT_TRAP_MEMORY_BOUNDS);
  OK(lib_grow(m, 1000, &result));
  EQUAL(result, -1);
}

// The optimiser keeps these in the registers that a callee must preserve.
static void registers(lib_instance *m, const lib_imports *all) {
  static volatile long n[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  static volatile double x[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  long n0 = n[0], n1 = n[1], n2 = n[2], n3 = n[3], n4 = n[4], n5 = n[5], n6 = n[6], n7 = n[7], n8 = n[8], n9 = n[9];
  double x0 = x[0], x1 = x[1], x2 = x[2], x3 = x[3], x4 = x[4], x5 = x[5], x6 = x[6], x7 = x[7];
  lib_instance *other;
  lib_v128 v = {{0}};
  OK(lib_new(all, &other));
  lib_free(other);
  OK(lib_wide(m, VALUES(1), VALUES(2), VALUES(3), VALUES(4), VALUES(5), &v, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
  TRUE(lib_descend(m, 5, -1, NULL) && lib_sink(m));
  TRUE(n0 == n[0] && n1 == n[1] && n2 == n[2] && n3 == n[3] && n4 == n[4] && n5 == n[5] && n6 == n[6] && n7 == n[7] && n8 == n[8] && n9 == n[9]);
  TRUE(x0 == x[0] && x1 == x[1] && x2 == x[2] && x3 == x[3] && x4 == x[4] && x5 == x[5] && x6 == x[6] && x7 == x[7]);
}

int main(void) {
  lib_imports all = {.user = &user, .env_hook = hook};
  lib_instance *m = (lib_instance *)&user;
  EQUAL(lib_new(NULL, &m), INGOT_ERROR_MISSING_IMPORT);
  EQUAL(lib_new(&all, &m), INGOT_ERROR_MISSING_IMPORT);
  TRUE(m == NULL);
  lib_free(m);
  all.env_wide = wide;
  OK(lib_new(&all, &m));
  values(m);
  traps(m);
  imports(m);
  memory(m);
  registers(m, &all);
  lib_free(m);
  return 0;
}
