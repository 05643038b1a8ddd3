// With explicit checks, instances fit in a small address space and handle no signal.
#include "check.h"

#include <sys/resource.h>

#include "one.h"
#include "two.h"

static int nothing(one_instance *m, void *user) { return m == user; }
static int nothing_either(two_instance *m, void *user) { return m == user; }

int main(void) {
  OK(setrlimit(RLIMIT_AS, &(struct rlimit){256 << 20, 256 << 20}));
  for (int i = 0; i < 100; i++) {
    one_instance *m;
    OK(one_new(&(one_imports){.env_hook = nothing}, &m));
    EQUAL(one_peek(m, 65536, NULL), INGOT_TRAP_MEMORY_BOUNDS);
    EQUAL(one_forever(m), INGOT_TRAP_STACK_EXHAUSTED);
  }
  for (int signal = 1; signal < 32; signal++) {
    struct sigaction action;
    OK(sigaction(signal, NULL, &action));
    TRUE(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
  }
  two_instance *guarded;
  EQUAL(two_new(&(two_imports){.env_hook = nothing_either}, &guarded), INGOT_TRAP_OUT_OF_MEMORY);
  return 0;
}
