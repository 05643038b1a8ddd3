// Faults that are not the guest's. The argument says what the host has set up.
#include "check.h"

#include <setjmp.h>
#include <sys/mman.h>

#include "one.h"
#include "two.h"

static volatile char *page;
static volatile int handled;
static struct sigaction before;
static sigjmp_buf escape;

static int is_blocked(int signal) {
  sigset_t mask;
  return !sigprocmask(SIG_BLOCK, NULL, &mask) && sigismember(&mask, signal);
}

static void repair(int signal, siginfo_t *info, void *context) {
  TRUE(signal == SIGSEGV && context && info->si_addr == page && is_blocked(SIGSEGV) && is_blocked(SIGUSR1));
  OK(mprotect((void *)page, 1, PROT_READ));
  handled++;
}

static void jump(int signal) {
  TRUE(!is_blocked(signal));
  handled++;
  siglongjmp(escape, 1);
}

static void forward(int signal, siginfo_t *info, void *context) {
  before.sa_sigaction(signal, info, context);
  handled++;
}

static int touch(one_instance *m, void *user) {
  OK(mprotect((void *)page, 1, PROT_NONE));
  return *page + (m == user);
}

static int nothing(two_instance *m, void *user) { return m == user; }

int main(int argc, char **argv) {
#define MODE(name) (argc == 2 && !strcmp(argv[1], name))
  page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  struct sigaction action = {.sa_sigaction = repair, .sa_flags = SA_SIGINFO};
  sigaddset(&action.sa_mask, SIGUSR1);
  if (MODE("handler")) OK(sigaction(SIGSEGV, &action, NULL));
  if (MODE("once")) OK(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = jump, .sa_flags = SA_RESETHAND | SA_NODEFER}, NULL));
  if (MODE("ignored")) signal(SIGSEGV, SIG_IGN);

  one_instance *one;
  two_instance *two;
  OK(one_new(&(one_imports){.env_hook = touch}, &one));
  OK(two_new(&(two_imports){.env_hook = nothing}, &two));
  if (MODE("later")) OK(sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = forward, .sa_flags = SA_SIGINFO}, &before));
  EQUAL(one_peek(one, -1, NULL), INGOT_TRAP_MEMORY_BOUNDS);
  EQUAL(two_peek(two, -1, NULL), INGOT_TRAP_MEMORY_BOUNDS);
  EQUAL(handled, MODE("later") ? 2 : 0);
  if (MODE("later")) return 0;

  if (MODE("handler")) {
    OK(touch(one, NULL));
    OK(one_call_hook(one));
    EQUAL(handled, 2);
    return 0;
  }
  if (MODE("once") && !sigsetjmp(escape, 1)) return 2 + *page;
  if (MODE("ignored")) raise(SIGSEGV);
  puts("alive");
  fflush(stdout);
  if (MODE("sent")) raise(SIGSEGV);
  else if (MODE("result")) one_peek(one, 0, (int32_t *)page); // the host's fault, though Ingot's code meets it
  else one_call_hook(one);
  return 3;
}
