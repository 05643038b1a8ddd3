// What clang's -wasm-enable-sjlj expects of the C library.
#include "sjlj.h"

enum { LONGJMP_TAG = 1 };

void __wasm_setjmp(struct Jump *jump, unsigned site, void *activation) {
  jump->activation = activation;
  jump->site = site;
}

unsigned __wasm_setjmp_test(struct Jump *jump, void *activation) { return jump->activation == activation ? jump->site : 0; }

void __wasm_longjmp(struct Jump *jump, int value) {
  jump->thrown.to = jump;
  jump->thrown.value = value ? value : 1;
  __builtin_wasm_throw(LONGJMP_TAG, &jump->thrown);
}
