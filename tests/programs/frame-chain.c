// Walks the AAPCS frame chain on Thumb1: r11 points at the caller's r11, which has the return address above it.
#include <stdarg.h>
#include <stdint.h>

#pragma clang attribute push(__attribute__((target("aapcs-frame-chain"))), apply_to = function)

struct record {
  struct record *caller;
  void *back;
};

static struct record expected[4];
static volatile int eight = 8;

#define NOTE(depth) (expected[depth] = (struct record){__builtin_frame_address(0), __builtin_return_address(0)})

__attribute__((noinline)) static int walk(void) {
  struct record *record = __builtin_frame_address(0), *in_r11;
  __asm__ volatile("mov %0, r11" : "=r"(in_r11));
  int wrong = record != in_r11;
  for (int depth = 3; depth >= 0; depth--) {
    record = record->caller;
    wrong |= record != expected[depth].caller || record->back != expected[depth].back;
  }
  return wrong;
}

__attribute__((noinline)) static int overwrites_saved_registers(void) {
  NOTE(3);
  __asm__ volatile("movs r7, #0; mov r8, r7; mov r10, r7" ::: "r7", "r8", "r10");
  return walk() + eight - 8;
}

__attribute__((noinline)) int variadic(int count, ...) {
  NOTE(2);
  va_list rest;
  va_start(rest, count);
  int sum = 0;
  while (count--) sum += va_arg(rest, int);
  va_end(rest);
  return overwrites_saved_registers() | (sum != 15);
}

// Here and below, arguments on the stack are reached from the frame pointer.
__attribute__((noinline)) int realigned(int a, int b, int c, int d, volatile int e, volatile int f) {
  NOTE(1);
  _Alignas(64) volatile char aligned[64];
  volatile uintptr_t address = (uintptr_t)aligned;
  e += f;
  return variadic(5, a, b, c, d, e) | (address % 64 != 0);
}

struct large {
  int words[80];
};

__attribute__((noinline)) int dynamic(int n, struct large large, int last) {
  NOTE(0);
  volatile char bytes[n];
  bytes[0] = 1;
  *(volatile int *)&large.words[4] += 1;
  *(volatile int *)&large.words[79] += 1;
  return realigned(bytes[0], large.words[4], large.words[79], last, 2, 3) | (bytes[0] != 1);
}

int main(void) {
  struct large large = {{[4] = 1, [79] = 2}};
  register int kept __asm__("r7") = eight;
  __asm__ volatile("" : "+r"(kept));
  int wrong = dynamic(eight, large, 4);
  __asm__ volatile("" : "+r"(kept));
  return wrong | (kept != 8);
}

#pragma clang attribute pop
