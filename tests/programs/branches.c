// Every kind of indirect branch, for AArch64 with branch protection and no C library. With `ATTACK` it then makes a
// branch that the processor should refuse. `main` is that of another program, which is run under the same protection.
#define APART __attribute__((noinline))

int main(void);
__attribute__((returns_twice)) int remember(long *place);
_Noreturn void return_again(long *place);
__asm__("remember: hint #34; mov x1, sp; stp x30, x1, [x0]; str x29, [x0, #16]; mov w0, #0; ret\n"
        "return_again: hint #34; ldp x30, x1, [x0]; ldr x29, [x0, #16]; mov sp, x1; mov w0, #1; br x30");

unsigned long __stack_chk_guard = 0x7e57ab00;
static volatile int result, unit = 1;

_Noreturn static void quit(int status) {
  for (;;) __asm__ volatile("mov w0, %w0; mov x8, #93; svc #0" : : "r"(status) : "x0", "x8");
}
void __stack_chk_fail(void) { quit(1); }

APART static int twice(int x) { return 2 * x; }
static int (*volatile pointer)(int) = twice;
APART static int forwards(int x) { return pointer(x + 1); }
APART static int forwards_later(int x) { return pointer(twice(x)); }

// The outliner would like the calls that end these.
#define CALLER(n) APART static int calls##n(int x) { result = 77, result = 78; return pointer(x ^ 85) + n; }
CALLER(1) CALLER(2) CALLER(3) CALLER(4)

APART static void chooses(int x) {
  switch (x) {
  case 0: result = 5; break;
  case 1: result += 3;
  case 2: result *= 3; break;
  case 3: result = twice(result); break;
  case 4: result ^= 64; break;
  case 5: result -= unit; break;
  case 6: break;
  case 7: result <<= unit; break;
  }
}

APART static int goes(int x) {
  static void *const places[] = {&&done, &&again};
  int count = 0;
again:
  count++;
  goto *places[count < x];
done:
  return count;
}

APART static int reenters(void) {
  long place[3];
  if (!remember(place)) return_again(place);
  return 1;
}

APART static unsigned long return_address(void) { result = pointer(unit); return (long)__builtin_return_address(0); }

// Takes the signature off its return address, at the first depth where that signature is not zero.
APART static void forges(int depth) {
  volatile unsigned long *saved = (unsigned long *)__builtin_frame_address(0) + 1;
  if (*saved >> 48) *saved = (long)__builtin_return_address(0);
  else if (depth) forges(depth - 1);
  result = 0;
}

void _start(void) {
  if (main() || forwards(unit) != 4 || forwards_later(unit) != 4) quit(2);
  if (calls1(unit) + calls2(unit) + calls3(unit) + calls4(unit) != 4 * 168 + 10) quit(3);
  for (int i = 0; i < 8; i++) chooses(i * unit);
  if (result != 414 || goes(unit + 2) != 3 || !reenters()) quit(4);
  unsigned long here, back = return_address();
  __asm__ volatile("adr %0, ." : "=r"(here));
  if (here - back > 32) quit(5);
  if (((unsigned _BitInt(256))unit << 200) / ((unsigned _BitInt(256))unit << 199) != 2) quit(6);
#if ATTACK == 1
  pointer = (int (*)(int))((char *)twice + 4);
  result = pointer(unit);
#elif ATTACK == 2
  forges(20 * unit);
#endif
  quit(0);
}
