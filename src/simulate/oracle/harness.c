// Runs single instructions under qemu-user. Returning from a signal handler sets every register, and the next signal
// shows them all again: the arena is filled with instructions that trap, and around it nothing is mapped.
//
// What comes before this text defines the sizes, FILLER, the numbers of the system calls, and `system_call`. It may
// define SAVE and RESTORE, to keep a register that signals leave alone in the first word of the context.

typedef unsigned char byte;
typedef unsigned long word;

#ifndef SAVE
#define SAVE(place)
#define RESTORE(place)
#endif

// The input is `mask` and then the trials. Each is written back as it ends.
static word mask[CONTEXT_SIZE / sizeof(word)];
static struct {
  word context[CONTEXT_SIZE / sizeof(word)];
  unsigned code_address, window_address;
  byte code[CODE_SIZE], window[WINDOW_SIZE];
} trial;

__attribute__((section(".bss.arena"))) static unsigned short arena[ARENA_SIZE / 2];
static word stack[8192];

static void transfer(long call, long file, void *bytes, long size) {
  if (system_call(call, file, (long)bytes, size, 0) != size) system_call(EXIT, 0, 0, 0, 0);
}

static void copy(volatile byte *to, const byte *from, int size) {
  while (size--) *to++ = *from++;
}

static void fill(volatile unsigned short *to, int size) {
  for (; size; size -= 2) *to++ = FILLER;
}

static void handle(int signal, void *information, word *context) {
  byte *window = (byte *)(word)trial.window_address, *code = (byte *)(word)trial.code_address;
  if (code) {
    SAVE(*context);
    copy((byte *)trial.context, (byte *)context, CONTEXT_SIZE);
    copy(trial.window, window, WINDOW_SIZE);
    transfer(WRITE, 1, &trial, sizeof trial);
    fill((void *)window, WINDOW_SIZE);
    fill((void *)code, CODE_SIZE);
  }
  transfer(READ, 0, &trial, sizeof trial);
  copy((byte *)(word)trial.window_address, trial.window, WINDOW_SIZE);
  copy((byte *)(word)trial.code_address, trial.code, CODE_SIZE);
  for (int at = 0; at < CONTEXT_SIZE / sizeof(word); at++)
    context[at] = context[at] & ~mask[at] | trial.context[at] & mask[at];
  RESTORE(*context);
}

void _start(void) {
  enum { SIGILL = 4, SIGTRAP = 5, SIGBUS = 7, SIGSEGV = 11, SA_SIGINFO = 4, SA_ONSTACK = 0x8000000 };
  static word alternate[] = {(word)stack, 0, sizeof stack}, action[5] = {(word)handle, SA_SIGINFO | SA_ONSTACK};
  static const int signals[] = {SIGILL, SIGTRAP, SIGBUS, SIGSEGV};
  system_call(SIGALTSTACK, (long)alternate, 0, 0, 0);
  for (int at = 0; at < 4; at++) system_call(SIGACTION, signals[at], (long)action, 0, 8);
  transfer(READ, 0, mask, sizeof mask);
  fill(arena, ARENA_SIZE);
  __builtin_trap();
}
