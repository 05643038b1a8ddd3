// setjmp.h, which Debian's wasi-libc lacks. Clang rewrites calls of these two into calls of sjlj.c.
#ifdef __wasm__
typedef struct Jump {
  void *activation;  // of the function that called setjmp
  unsigned site;     // which of its calls of setjmp that was
  struct { struct Jump *to; int value; } thrown;
} jmp_buf[1];

int setjmp(jmp_buf) __attribute__((returns_twice));
_Noreturn void longjmp(jmp_buf, int);
#else
#include <setjmp.h>
#endif
