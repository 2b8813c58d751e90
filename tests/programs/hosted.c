/* A Linux program, built twice: with -DLIBRARY as a shared library, and without as the executable that uses it.
 * It prints what it computes, for comparison with another compiler's build. */
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __riscv
typedef float Half; /* libgcc 12 has no routines for halves here */
#define SQUARE_ROOT(root, x) __asm__("fsqrt.d %0, %1" : "=f"(root) : "f"(x))
#else
typedef _Float16 Half;
#define SQUARE_ROOT(root, x) __asm__("fsqrt %d0, %d1" : "=w"(root) : "w"(x))
#endif

typedef float Floats __attribute__((vector_size(16)));
typedef uint8_t Bytes __attribute__((vector_size(8)));
typedef struct { Half x, y, z; } Halves;
typedef struct { Floats a, b; } Vectors;

extern __thread long shared_count;
extern int shared_table[4];
long bump(long by);
Floats scale(Floats values, Bytes factors);
Vectors swap(double, double, double, double, double, double, double, Vectors pair, Halves halves);
void report(const char *format, ...);

#ifdef LIBRARY

__thread long shared_count = 5;
static __thread int calls;
int shared_table[4] = {1, 2, 3, 4};

long bump(long by) { return shared_count += by * ++calls; }

Floats scale(Floats values, Bytes factors) {
  for (int i = 0; i < 4; i++) values[i] *= factors[2 * i + 1];
  return values;
}

Vectors swap(double a, double b, double c, double d, double e, double f, double g, Vectors pair, Halves halves) {
  return (Vectors){pair.b + (float)(a + b + c + d + e + f + g), pair.a * (float)(halves.x - halves.y / halves.z)};
}

void report(const char *format, ...) {
  va_list list, copy;
  va_start(list, format);
  va_copy(copy, list);
  vprintf(format, copy);
  va_end(copy);
  va_end(list);
}

#else

extern int absent __attribute__((weak));
static __thread long own_count = 7;
static _Atomic long total;
static jmp_buf escape;
static volatile double samples[] = {0.0, -0.0, 1.5, -2.5, 1e10, 0.1, NAN, INFINITY};
static volatile long numbers[] = {0, 1, -1, 127, 128, -32768, 65535, 0x80000000, 0x123456789abcdef};
#define COUNT(array) (int)(sizeof array / sizeof *array)

static void *work(void *argument) {
  for (int i = 0; i < 1000; i++) total += 1, own_count += 2;
  return (void *)(bump((long)argument) + own_count + shared_count);
}

static void threads(void) {
  pthread_t all[3];
  for (long i = 0; i < 3; i++) pthread_create(&all[i], NULL, work, (void *)i);
  for (int i = 0; i < 3; i++) {
    void *result;
    pthread_join(all[i], &result);
    printf("thread %ld\n", (long)result);
  }
  printf("%ld %ld %ld %d %d\n", total, own_count, bump(3), shared_table[2], &absent == NULL);
}

#define UPDATE(T, operation) cell = (T)a, old = __atomic_##operation(&cell, (T)b, __ATOMIC_ACQ_REL), sum = sum * 31 + old * 7 + cell
#define ATOMICS(T)                                                                                              \
  {                                                                                                             \
    static T cell;                                                                                              \
    T old, expected = (T)b;                                                                                     \
    UPDATE(T, exchange_n), UPDATE(T, fetch_add), UPDATE(T, fetch_sub), UPDATE(T, fetch_and), UPDATE(T, fetch_or); \
    UPDATE(T, fetch_xor), UPDATE(T, fetch_nand), UPDATE(T, fetch_max), UPDATE(T, fetch_min);                    \
    sum += __atomic_compare_exchange_n(&cell, &expected, 9, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) + expected;  \
    __atomic_store_n(&cell, cell + 1, __ATOMIC_RELEASE);                                                        \
    sum += __atomic_load_n(&cell, __ATOMIC_ACQUIRE);                                                            \
  }

static unsigned long integers(long a, long b) {
  unsigned long sum = 0;
  ATOMICS(int8_t) ATOMICS(uint8_t) ATOMICS(int16_t) ATOMICS(uint16_t) ATOMICS(int) ATOMICS(unsigned) ATOMICS(long)
  __int128 wide = ((__int128)a << 40) + b, other = (__int128)b * a - 1;
  return sum + (wide < other) + (long)((wide - other) >> 64) + __builtin_popcountl(a) + __builtin_popcount(b);
}

#define COMPARE(a, b) \
  ((a == b) | (a < b) << 1 | (a <= b) << 2 | (a > b) << 3 | (a >= b) << 4 | islessgreater(a, b) << 5 | \
   isunordered(a, b) << 6 | !(a < b) << 7 | !(a >= b) << 8 | !islessgreater(a, b) << 9 | (a > 0) << 10)

static void floats(double a, double b) {
  float x = a, y = b;
  long double p = a, q = b;
  Half h = a, k = y;
  double root;
  SQUARE_ROOT(root, fabs(a));
  printf("%x %x %x %x", COMPARE(a, b), COMPARE(x, y), COMPARE(p, q), COMPARE((float)h, (float)k));
  if (!isfinite(a) || !isfinite(b)) return (void)puts("");
  report(" %a %a %La %a %a %a", fma(a, b, -a), (double)(x * y), a < b ? p + q : -p * q, root, copysign(a, b), floor(a) + round(b));
  report(" %ld %u %a %a\n", (long)a, (unsigned)fabs(fmod(b, 9)), (double)(unsigned long)fabsf(x), fabs(a) < 9 ? (double)(h * h) : 0);
}

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void arrays(int count) {
  int values[count];
  _Alignas(64) char text[70000];
  for (int i = 0; i < count; i++) values[i] = i * 7919 % 101;
  qsort(values, count, sizeof *values, by_value);
  long sum = 0;
  for (int i = 0; i < count; i++) sum += values[i] * values[count - 1 - i];
  snprintf(text + 69000, 100, "%ld %d", sum, (int)((uintptr_t)text % 64));
  puts(text + 69000);
  longjmp(escape, 1);
}

int main(void) {
  threads();
  for (int i = 0; i < COUNT(numbers); i++)
    for (int j = 0; j < COUNT(numbers); j++) printf("%lx\n", integers(numbers[i], numbers[j]));
  for (int i = 0; i < COUNT(samples); i++)
    for (int j = 0; j < COUNT(samples); j++) floats(samples[i], samples[j]);
  Floats scaled = scale((Floats){1, 2, 3, 4}, (Bytes){1, 2, 3, 4, 5, 6, 7, 8});
  Vectors pair = swap(1, 2, 3, 4, 5, 6, 7, (Vectors){scaled, {5, 6, 7, 8}}, (Halves){3, 1, 2});
  report("%g %g %g %g\n", pair.a[0], pair.a[3], pair.b[1], pair.b[2]);
  if (!setjmp(escape)) arrays(numbers[3]);
  return 0;
}

#endif
