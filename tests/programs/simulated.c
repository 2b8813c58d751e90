// What the simulator's linker and library must get right. It prints the same on every machine, and needs no header.

int printf(const char *, ...);
void *malloc(__SIZE_TYPE__), *realloc(void *, __SIZE_TYPE__), *memset(void *, int, __SIZE_TYPE__), free(void *);

#define OPAQUE __attribute__((noinline))
#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

static volatile int one = 1;
int tentative;
extern int absent __attribute__((weak));
void absent_function(void) __attribute__((weak));

__attribute__((constructor(200))) static void second(void) { tentative *= 10 * one; }
__attribute__((constructor(101))) static void first(void) { tentative += 3 * one; }

_Thread_local volatile int general[3] = {11, 22, 33};
static _Thread_local volatile short local = 44;
_Thread_local volatile long long initial __attribute__((tls_model("initial-exec"))) = 55;
_Thread_local volatile char fixed[9000] __attribute__((tls_model("local-exec")));

OPAQUE static int thread_locals(int index, int amount) {
  general[index] += amount;
  fixed[8000] += 7;
  return general[2] + local++ + initial-- + fixed[8000] + amount;
}

__attribute__((aligned(256))) OPAQUE static int choose(int key, int value) {
  switch (key) {
  case 0: return value + thread_locals(0, value);
  case 1: return value * 7;
  case 2: return value / (key + one);
  case 3: return value % (key + one);
  case 4: return __builtin_clz(value) + __builtin_popcount(value) + __builtin_ctz(value);
  case 5: return thread_locals(2, value) - 1;
  case 6: return value << 3;
  default: return -1;
  }
}

OPAQUE static void arithmetic(long long a, long long b, double x, float y) {
  printf("%lld %lld %llu %llu %lld %lld\n", a / b, a % b, (unsigned long long)a / b, (unsigned long long)a % b, a * b, a >> b % 64);
  printf("%a %a %a %lld %u %d%d%d%d\n", x * y, x / a, (double)(y - b), (long long)x, (unsigned)y, x < y, x >= y, x == y, y > 2);
}

OPAQUE static void atomics(void) {
  static unsigned char byte = 250;
  static int word = 5;
  static long long pair = 1ll << 40;
  int expected = 6;
  long long old = __atomic_exchange_n(&pair, 3, __ATOMIC_SEQ_CST);
  printf("%d ", __atomic_fetch_add(&byte, 10, __ATOMIC_ACQUIRE));
  printf("%d ", __atomic_compare_exchange_n(&word, &expected, 9, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  printf("%d ", __atomic_compare_exchange_n(&word, &expected, 13, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  printf("%d ", __atomic_fetch_and(&word, 6, __ATOMIC_RELAXED));
  printf("%d %d %lld %lld\n", byte, word, old, __atomic_fetch_xor(&pair, 1, __ATOMIC_RELEASE));
}

OPAQUE static void formats(void) {
  static const char *const flags[] = {"", "-", "+", " ", "#", "0", "+0#", "-0"};
  static const int integers[] = {0, 7, -42, -2147483647 - 1};
  static const double reals[] = {0, -0.5, 9.9996, 123456.789, 1e-5, 999999.4, 1e100, 4.9e-324, -__builtin_inf(), __builtin_nan("")};
  for (int flag = 0; flag < COUNT(flags); flag++)
    for (int precision = -1; precision < 6; precision += precision < 1 ? 1 : 3)
      for (const char *conversion = "diuoxXfeEgGaA"; *conversion; conversion++) {
        char format[16] = "%", *end = format + 1;
        for (const char *text = flags[flag]; *text;) *end++ = *text++;
        for (const char *text = "9.*"; *text;) *end++ = *text++;
        *end++ = *conversion, *end = '|';
        int is_real = (*conversion | 32) != 'd' && (*conversion | 32) <= 'g';
        for (int at = 0; at < (is_real ? COUNT(reals) : COUNT(integers)); at++)
          is_real ? printf(format, precision, reals[at]) : printf(format, precision, integers[at]);
        printf("\n");
      }
  printf("%c %d %f %lld %f %hd %f %zu %Lf %s\n", 'a', 1, 2.5, 3ll << 40, 4.5, 70000, 5.5, sizeof(int), 6.5l, "end");
  printf("%g %g %g %g %g %g %g %g %g %d %g\n", 1., 2., 3., 4., 5., 6., 7., 8., 9., 10, 11.);
}

int main(void) {
  static int (*volatile print)(const char *, ...) = printf;
  int (*volatile chooser)(int, int) = choose;
  if (absent_function) absent_function();
  print("%d %d %d\n", tentative, &absent != 0, (int)((__SIZE_TYPE__)chooser & 254));
  for (int key = 0; key < 8; key++) printf("%d\n", chooser(key, 100 * one));
  arithmetic(-123456789012345 * one, 1000 + one, -7e11 * one, 2.75f * one);
  atomics();
  formats();
  char *volatile block = memset(malloc(40 * one), 'x', 40 * one);
  block = realloc(block, 400);
  printf("%.40s\n", block);
  free(block);
}
