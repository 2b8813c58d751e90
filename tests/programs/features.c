/* The corners of C that ordinary libraries seldom reach. It prints what it computes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))
static volatile int one = 1;

static void show(const char *what, uint64_t value) {
  printf("%s %08x%08x\n", what, (unsigned)(value >> 32), (unsigned)value);
}

static jmp_buf escape;
OPAQUE static void dive(int depth) {
  if (!depth) longjmp(escape, 7);
  dive(depth - 1);
  one = 1;
}

OPAQUE static void jumps(int kept) {
  volatile int visits = 0;
  int result = setjmp(escape);
  if (visits++ == 0) dive(5);
  show("setjmp", result * 100 + visits * 10 + kept);
}

static _Thread_local int counter = 5;
static _Thread_local char scratch[9];
OPAQUE static void thread_locals(void) {
  scratch[8 * one] = ++counter;
  show("thread-local", counter + scratch[8]);
}

OPAQUE static int threaded(const unsigned char *code) {
  static const void *const steps[] = {&&stop, &&twice, &&more};
  int value = 1;
  goto *steps[*code++];
twice:
  value *= 2;
  goto *steps[*code++];
more:
  value += 3;
  goto *steps[*code++];
stop:
  return value;
}

OPAQUE static unsigned fill(unsigned char *bytes, int count, int a, int b, int c, int d, int e, int f, int g, int h) {
  memset(bytes, a + h, count);
  return bytes[count - 1] + b + c + d + e + f + g;
}

OPAQUE static void dynamic_frames(int count) {
  _Alignas(64) unsigned char aligned[70];
  unsigned sum = 0;
  for (int i = 1; i <= count; i++) {
    unsigned char varying[i * 5];
    unsigned char *wide = __builtin_alloca_with_align(i, 1024);
    sum += fill(varying, i * 5, i, 2, 3, 4, 5, 6, 7, 8) + fill(wide, i, 1, 1, 1, 1, 1, 1, 1, i) + (uintptr_t)wide % 128;
    sum += fill(aligned, 70, 0, 0, 0, 0, 0, 0, 0, 9) + (uintptr_t)aligned % 64 + varying[0];
  }
  show("dynamic", sum);
}

OPAQUE static uint64_t sum_twice(int count, ...) {
  va_list first, second;
  va_start(first, count);
  va_copy(second, first);
  uint64_t sum = 0;
  for (int i = 0; i < count; i++) sum += va_arg(first, int) + (uint64_t)va_arg(first, double);
  for (int i = 0; i < count; i++) sum = sum * 3 + va_arg(second, int), va_arg(second, double);
  va_end(first), va_end(second);
  return sum;
}

OPAQUE static int sparse(uint64_t key) {
  switch (key) {
  case 0: case 2: case 9: case 17: case 30: return one;
  case 100 ... 104: return 2 * one;
  case 200: return 3;
  case 201: return 4 * one;
  case 202: return 5 + one;
  case 204: return 6 - one;
  case 205: return 7 ^ one;
  case 1ull << 40: return 8;
  case ~0ull: return 9;
  default: return 0;
  }
}

#if defined(__riscv_atomic) || defined(__aarch64__)
#define ATOMICS(type)                                                                                                \
  {                                                                                                                  \
    static type cells[4] = {-3, 100, -100, 7};                                                                       \
    uint64_t sum = 0;                                                                                                \
    for (int i = 0; i < 4 * one; i++) {                                                                              \
      type *cell = cells + i, expected = -1;                                                                         \
      sum = sum * 31 + __atomic_fetch_add(cell, 120, __ATOMIC_RELAXED);                                              \
      sum = sum * 31 + __atomic_fetch_sub(cell, 9, __ATOMIC_ACQUIRE);                                                \
      sum = sum * 31 + __atomic_fetch_max(cell, 5, __ATOMIC_RELEASE);                                                \
      sum = sum * 31 + __atomic_fetch_nand(cell, -6, __ATOMIC_ACQ_REL);                                              \
      sum = sum * 31 + __atomic_fetch_min(cell, 50, __ATOMIC_SEQ_CST);                                               \
      sum = sum * 31 + __atomic_fetch_and(cell, -3, __ATOMIC_SEQ_CST);                                               \
      sum = sum * 31 + __atomic_fetch_or(cell, 64, __ATOMIC_SEQ_CST);                                                \
      sum = sum * 31 + __atomic_fetch_xor(cell, -77, __ATOMIC_SEQ_CST);                                              \
      sum = sum * 31 + __atomic_compare_exchange_n(cell, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);       \
      sum = sum * 31 + __atomic_compare_exchange_n(cell, &expected, -9, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED);      \
      sum = sum * 31 + __atomic_exchange_n(cell, expected, __ATOMIC_SEQ_CST);                                        \
      __atomic_thread_fence(__ATOMIC_ACQ_REL);                                                                       \
      __atomic_store_n(cell, __atomic_load_n(cell, __ATOMIC_SEQ_CST) + 1, __ATOMIC_SEQ_CST);                         \
    }                                                                                                                \
    show(#type, sum + cells[0] + cells[1] + cells[2] + cells[3]);                                                    \
  }

OPAQUE static void atomics(void) {
  ATOMICS(int8_t) ATOMICS(uint8_t) ATOMICS(int16_t) ATOMICS(uint16_t) ATOMICS(int32_t) ATOMICS(uint32_t) ATOMICS(long)
  static _Atomic float real = 1.5f;
  real += one;
  show("atomic float", real * 4);
}
#else
static void atomics(void) {}
#endif

OPAQUE static void wide_numbers(unsigned seed) {
  typedef _BitInt(128) Wide;
  Wide big = ((Wide)seed << 100) - 12345, small = -(Wide)seed * 1000003;
  show("quotient", big / small), show("remainder", big % small), show("high", big * small >> 64);
  long double third = seed / 3.0L;
  show("long double", third * third * 1000 + (third > 2) - (float)third);
}

OPAQUE static int barriers(int value) {
  int other;
  __asm__("" : "+r"(value));
  __asm__("" : "=r"(other) : "0"(value + 1), "r"(value));
  __asm__ volatile("" : : "m"(one) : "memory");
  return value * other;
}

extern int absent(void) __attribute__((weak));
int original(void) { return 11 * one; }
int other_name(void) __attribute__((alias("original")));
static int constructed;
__attribute__((constructor)) static void construct(void) { constructed = 3 * one; }

int main(void) {
  jumps(one + 2);
  thread_locals();
  show("threaded", threaded((const unsigned char[]){1, 2, 1, 1, 2, 0}));
  dynamic_frames(4 * one);
  show("variadic", sum_twice(5, 1, 2.5, 3, 4.5, 5, 6.5, 7, 8.5, 9, 10.5));
  uint64_t found = sparse(one ? 1ull << 40 : 0) + 16 * sparse(-(uint64_t)one);
  for (int key = 0; key < 210; key++) found = found * 3 + sparse(key);
  show("switch", found);
  atomics();
  wide_numbers(77 * one);
  show("barriers", barriers(6 * one));
  show("linkage", (absent ? absent() : 0) + other_name() + constructed);
}
