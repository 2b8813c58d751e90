// A chain of unlike frames, from `outermost` down to a call of `leave`, which unwinds them and never returns.
#define APART __attribute__((noinline))

_Noreturn void leave(void);
volatile int unwound_sink, unwound_one = 1;
APART void touch(volatile void *place) { *(volatile char *)place = 1; }

// Its only call is on a path that never returns.
APART int checks(int x) {
  if (x) leave();
  return unwound_sink;
}

APART int crowded(int x) {
  int a = unwound_one, b = unwound_one, c = unwound_one, d = unwound_one, e = unwound_one, f = unwound_one;
  double real = unwound_one;
#ifdef __thumb__
  __asm__ volatile("mov r8, %0; mov r10, %0" : : "l"(x) : "r8", "r10");
#endif
  __asm__ volatile("" : : : "memory");
  checks(x);
  unwound_sink = a, unwound_sink = b, unwound_sink = c, unwound_sink = d, unwound_sink = e, unwound_sink = f;
  return real * 1.5;
}

APART int large(int x) { char buffer[70000]; touch(buffer); return crowded(x) + x; }
APART int aligned(int x) { _Alignas(128) char buffer[9]; touch(buffer); return large(x) + x; }
APART int dynamic(int x) { touch(__builtin_alloca(x + 40)); return aligned(x) + x; }

APART int variadic(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  return dynamic(__builtin_va_arg(list, int)) + count;
}

APART int outermost(int x) { return x ? variadic(1, x) + x : 0; }
