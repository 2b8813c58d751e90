// Thread-locals in each model, for RISC-V and Thumb1. Compiled as position-independent code, the default model asks
// `__tls_get_addr`, which is defined here because the program is linked statically.

#include <stdint.h>
#include <stdio.h>

#ifdef __riscv
#define BIAS 0x800 // Offsets count from this far into the block.
#else
#define BIAS 8 // The block follows two words at the thread pointer.
#endif

struct index {
  uintptr_t module, offset;
};

__attribute__((used)) void *__tls_get_addr(struct index *index) {
  return (char *)__builtin_thread_pointer() + index->offset + BIAS;
}

_Thread_local volatile int general[3] = {11, 22, 33};
static _Thread_local volatile int local = 44;
_Thread_local volatile int zeroed;
_Thread_local volatile int initial __attribute__((tls_model("initial-exec"))) = 55;
_Thread_local volatile int fixed __attribute__((tls_model("local-exec"))) = 66;

// Its arguments stay live across the calls that find the variables.
__attribute__((noinline)) int step(int index, int amount) {
  general[index] += amount;
  zeroed += general[2] + local++;
  return zeroed + initial-- + fixed++ + amount;
}

int main(void) {
  for (int round = 0; round < 6; round++)
    printf("%d\n", step(round % 3, round * 100));
  printf("%d %d %d %d\n", general[0], general[1], general[2], local);
  return 0;
}
