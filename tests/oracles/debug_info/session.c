// What a debugger is to see. The comments `stop ...` mark the lines that it stops at.
struct point { int x; short y; } corner = {3, 4};
struct flags { unsigned ready : 1; int level : 5; enum { RED = -1, GREEN = 7 } colour; } flags = {1, -3, GREEN};
union word { unsigned whole; unsigned char bytes[4]; } word = {0x04030201};
struct large { long words[9]; };
typedef int (*handler)(const char *, ...);
handler handlers[2][3];
volatile int sink;

__attribute__((noinline)) void keep(void *pointer) { __asm__ volatile("" : : "r"(pointer) : "memory"); }

static inline __attribute__((always_inline)) void inlined(int step) {
  int counts[2] = {step, 11};
  keep(counts);
  sink = 1; // stop inlined
  keep(counts);
}

__attribute__((noinline)) void middle(int x, struct large big) {
  static int calls = 41;
  struct point near = {x, 7};
  _Alignas(64) int aligned = 64;
  keep(&calls), keep(&aligned), keep(&big);
  {
    int x = 99;
    keep(&x), keep(&near);
    sink = 2; // stop block
    keep(&x);
  }
  inlined(x);
  keep(&near);
}

__attribute__((noinline)) void dynamic(int length) {
  int fixed = 12;
  keep(__builtin_alloca(length)), keep(&fixed);
  sink = 3; // stop dynamic
  keep(&fixed);
}

void _start(void) {
  struct large big;
  big.words[8] = 8;
  middle(5 + sink, big);
  dynamic(sink + 100);
  for (;;) sink++;
}

void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) {
  while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
  return to;
}
#ifdef __arm__
void __aeabi_memcpy4(void *to, const void *from, __SIZE_TYPE__ size) { memcpy(to, from, size); }
void __aeabi_memcpy(void *to, const void *from, __SIZE_TYPE__ size) { memcpy(to, from, size); }
#endif
