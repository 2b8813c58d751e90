// Frames of every shape, for a test that unwinds at each instruction. It returns 0.
#include <stdarg.h>

#define APART __attribute__((noinline))
#define TWICE(what, n) what(n##0) what(n##1)
#define FOUR(what, n) TWICE(what, n##0) TWICE(what, n##1)
#define MANY(what) FOUR(what, 10) FOUR(what, 11) FOUR(what, 12) FOUR(what, 13) FOUR(what, 14) FOUR(what, 15) \
  FOUR(what, 16) FOUR(what, 17)

volatile int sink, one = 1;
volatile float real = 1.5f;

APART int leaf(int x) { return x + sink; }
APART int other(int x, int y) { return x - y + sink; }
APART void touch(volatile void *place) { *(volatile char *)place = 1; }

APART int wrapped(int x) {
  if (x < 2) return x;
  return wrapped(x - 1) * 3 + wrapped(x - 2) * x;
}

APART int exits(int x, int y) {
  switch (x) {
  case 0: return y;
  case 1: sink = leaf(y) + y; break;
  case 2: sink = other(y, x) + y; break;
  case 3: return leaf(leaf(y) + y);
  case 4: return other(leaf(y), y);
  case 5: sink = y; break;
  }
  return 7;
}

APART int joins(int x) {
  if (__builtin_expect(x == 3, 0)) sink = leaf(x) + leaf(x);
  return x * sink;
}

#define SIZED(bytes) \
  APART int sized##bytes(int x) { char buffer[bytes]; touch(buffer); return leaf(x) + x; }
SIZED(4) SIZED(40) SIZED(600) SIZED(2040) SIZED(3000) SIZED(4088) SIZED(70000)

#define ALIGNED(bytes) \
  APART int aligned##bytes(int x) { _Alignas(bytes) char buffer[70]; touch(buffer); return other(leaf(x), x); }
ALIGNED(64) ALIGNED(128) ALIGNED(4096)

#define DYNAMIC(n) \
  APART int dynamic##n(int x) { int y = leaf(x); touch(__builtin_alloca(x)); return other(leaf(y + n), x); }
FOUR(DYNAMIC, 1)

APART int both(int x) {
  _Alignas(64) char fixed[3000];
  for (int i = 1; i < x; i++) {
    char varying[i * 8];
    touch(varying), touch(fixed);
  }
  return x;
}

APART int variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  int sum = 0;
  while (count--) sum += leaf(va_arg(list, int));
  va_end(list);
  return sum;
}

APART int floats(void) {
  float a = real, b = real, c = real;
  leaf(1);
  real = a, real = b, real = c;
  return 0;
}

#define READ(n) int v##n = one;
#define WRITE(n) sink = v##n;
#define FAR(n) far[4000 + n % 64] = v##n;
APART int crowded(void) {
  MANY(READ)
  leaf(0);
  MANY(WRITE)
  return 0;
}

// No register is free for the address of a far slot.
APART int scavenged(void) {
  volatile int far[5000];
  MANY(READ)
  MANY(FAR)
  MANY(WRITE)
  return far[4001 + 10000 % 64];
}

// Alike in their prologues and epilogues, which the outliner then shares.
#define ALIKE(n) \
  APART int first##n(int x, int y, int z) { int a = leaf(x); return other(a + n, y) + other(z, n) + x; } \
  APART int second##n(int x, int y) { int a[9]; touch(a); sink = n; return other(x + y, a[0] & 0); } \
  APART int third##n(int x, int y) { sink = n; sink = leaf(x); return n % 2 ? leaf(y + n) : other(y, x); }
FOUR(ALIKE, 1) FOUR(ALIKE, 2)

#define CALL_ALIKE(n) first##n(one, one, one), second##n(one, one), third##n(one, one);
#define CALL_DYNAMIC(n) dynamic##n(one + 20);
int main(void) {
  for (int i = 0; i < 7; i++) exits(i, one), joins(i);
  sink = wrapped(one + 3);
  sized4(one), sized40(one), sized600(one), sized2040(one), sized3000(one), sized4088(one), sized70000(one);
  aligned64(one), aligned128(one), aligned4096(one);
  FOUR(CALL_DYNAMIC, 1)
  both(one + 2), variadic(9, 1, 2, 3, 4, 5, 6, 7, 8, 9), floats(), crowded(), scavenged();
  FOUR(CALL_ALIKE, 1) FOUR(CALL_ALIKE, 2)
  return 0;
}
