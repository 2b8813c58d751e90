// Every atomic operation on 16 bytes, against plain arithmetic. The exit status is the line of the first failure.
typedef unsigned __int128 u128;
typedef __int128 i128;
#define WIDE(high, low) ((u128)(high) << 64 | (low))

static volatile u128 values[] = {0, 1, WIDE(0, -1ull), WIDE(1, 0), WIDE(1, 1), WIDE(1ull << 63, 0), WIDE(5, 1ull << 63), -1};
static u128 cell;

#define CHECK(type, operation, expression) \
  { \
    type a = x, b = y; \
    cell = a; \
    if (operation((type *)&cell, b, __ATOMIC_SEQ_CST) != a || cell != (u128)(expression)) return __LINE__; \
  }

__attribute__((noinline)) static int check(u128 x, u128 y) {
  CHECK(u128, __atomic_exchange_n, b)
  CHECK(u128, __atomic_fetch_add, a + b)
  CHECK(u128, __atomic_fetch_sub, a - b)
  CHECK(u128, __atomic_fetch_and, a & b)
  CHECK(u128, __atomic_fetch_or, a | b)
  CHECK(u128, __atomic_fetch_xor, a ^ b)
  CHECK(u128, __atomic_fetch_nand, ~(a & b))
  CHECK(u128, __atomic_fetch_max, a > b ? a : b)
  CHECK(u128, __atomic_fetch_min, a < b ? a : b)
  CHECK(i128, __atomic_fetch_max, a > b ? a : b)
  CHECK(i128, __atomic_fetch_min, a < b ? a : b)

  __atomic_store_n(&cell, x, __ATOMIC_RELEASE);
  if (__atomic_load_n(&cell, __ATOMIC_ACQUIRE) != x) return __LINE__;
  u128 expected = y;
  int swapped = __atomic_compare_exchange_n(&cell, &expected, ~x, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
  return swapped != (x == y) || expected != x || cell != (swapped ? ~x : x) ? __LINE__ : 0;
}

int main(void) {
  int count = sizeof values / sizeof *values, failure = 0;
  for (int i = 0; i < count * count && !failure; i++) failure = check(values[i / count], values[i % count]);
  return failure;
}
