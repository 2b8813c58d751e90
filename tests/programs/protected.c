// Overflows a buffer in frames of many shapes, and looks for untouched pages in large ones. It exits with 0 if every
// overflow is caught and no page is skipped. Compile it with -fstack-protector-strong and -fstack-clash-protection.
#include <stdarg.h>
#include <stdint.h>

#define APART __attribute__((noinline))
#ifndef PAGE
#define PAGE 4096
#endif
#define PAINT 0x5a5a5a5a

_Noreturn void exit(int);
uintptr_t __stack_chk_guard = 0x7e57ab00;
static volatile int is_smashing, sink, one = 1;

// The guard must come within `gap` bytes of the buffer's end.
APART static void smash(void *buffer, int size, int gap) {
  uintptr_t end = (uintptr_t)buffer + size;
  volatile uintptr_t *word = (uintptr_t *)((end + sizeof *word - 1) & -sizeof *word);
  while (*word != __stack_chk_guard) word++;
  if ((uintptr_t)word - end > gap) exit(1);
  *word ^= is_smashing;
}

APART int sum(int a, int b, int c) { return a + b + c; }
static int (*volatile indirect)(int, int, int) = sum;

APART int plain(int x) { char buffer[16]; smash(buffer, 16, 0); return x; }
APART int large(int x) { char buffer[40000]; smash(buffer, 40000, 0); return x; }
APART int aligned(int x) { _Alignas(64) char buffer[24]; smash(buffer, 24, 0); return x; }
APART int dynamic(int x) { char buffer[x * 40]; smash(buffer, x * 40, 128); return x; }
APART int scalar(int x) { long taken; smash(&taken, sizeof taken, 0); return x; }
APART int member(int x) { struct { int a, b[3]; } both; smash(&both, sizeof both, 0); return x; }
APART int jumps(int x) { { char buffer[16]; smash(buffer, 16, 0); } return indirect(x, -x, x); }

APART int mixed(int x) {
  long taken;
  char buffer[32], small[4];
  volatile int kept = x;
  int a = one, b = one, c = one, d = one, e = one, f = one, g = one, h = one, i = one, j = one, k = one, l = one;
  __asm__ volatile("" : : "r"(&taken), "r"(small));
  if ((uintptr_t)&taken > (uintptr_t)small || (uintptr_t)small > (uintptr_t)buffer) exit(2);
  smash(buffer, 32, 0);
  sink = a, sink = b, sink = c, sink = d, sink = e, sink = f, sink = g, sink = h, sink = i, sink = j, sink = k, sink = l;
  return kept;
}

APART int exits(int x) {
  char buffer[16];
  smash(buffer, 16, 0);
  switch (x) {
  case 0: return sink;
  case 1: return one;
  default: return sum(x, x, x);
  }
}

APART static int first_of(int count, ...) {
  char buffer[16];
  va_list list;
  va_start(list, count);
  smash(buffer, 16, 32);
  return va_arg(list, int);
}
int variadic(int x) { return first_of(1, x); }

static int (*const shapes[])(int) = {plain, large, aligned, dynamic, scalar, member, jumps, mixed, exits, variadic};
enum { SHAPES = sizeof shapes / sizeof *shapes };

// Each overflow that is caught starts the next.
_Noreturn void __stack_chk_fail(void) {
  static int caught;
  if (!is_smashing) exit(3);
  if (++caught == SHAPES) exit(0);
  shapes[caught](one);
  exit(10 + caught);
}

static uintptr_t top;

APART static void paint(void) {
  volatile uint32_t area[24000];
  for (int i = 0; i < 24000; i++) area[i] = PAINT;
}

APART static void inspect(void *unused) {
  volatile uint32_t here = 0;
  __asm__ volatile("" : : "r"(unused));
  int run = 0;
  for (uintptr_t at = (uintptr_t)&here; at < top; at += 4) {
    run = *(volatile uint32_t *)at == PAINT ? run + 4 : 0;
    if (run >= PAGE) exit(4);
  }
}

// A guard would touch the top of each frame.
#define BARE APART __attribute__((no_stack_protector, disable_tail_calls)) static
#define SIZED(bytes) BARE void sized##bytes(int n) { char area[bytes]; n ? sized##bytes(n - 1) : (void)0; inspect(area); }
SIZED(1000) SIZED(2000) SIZED(3500) SIZED(4096) SIZED(9000) SIZED(12288) SIZED(30000)
BARE void realigned(int n) { _Alignas(16384) char area[100]; n ? realigned(n - 1) : (void)0; inspect(area); }
BARE void varying(int n) { for (int size = 0; size < n; size = 2 * size + 500) inspect(__builtin_alloca(size)); }
BARE void both(int n) { _Alignas(8192) char area[n]; inspect(area); }

int main(void) {
  volatile int here;
  top = (uintptr_t)&here;
  void (*const frames[])(int) = {sized1000, sized2000, sized3500, sized4096, sized9000, sized12288, sized30000, realigned};
  for (int i = 0; i < 8; i++) paint(), frames[i](one);
  paint(), varying(20000 * one);
  paint(), both(20000 * one);

  for (int i = 0; i < SHAPES; i++)
    if (shapes[i](one) != 1) return 5;
  is_smashing = 1;
  shapes[0](one);
  return 10;
}
