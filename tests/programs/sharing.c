/* What shared stack slots, merged globals and the registers that a callee spares could break. It checks itself. */
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))

static volatile int one = 1;

APART static void fill(char *bytes, int size, int value) { memset(bytes, value * one, size); }

APART static int holds(const volatile char *bytes, int size, int value) {
  while (size--)
    if (bytes[size] != value) return 0;
  return 1;
}

/* ---- Slots. */

APART static void across_turns(int turns) {
  char kept[24];
  for (int turn = 0; turn < turns; turn++) {
    { char early[40]; fill(early, 40, 1); CHECK(holds(early, 40, 1)); }
    if (turn) CHECK(holds(kept, 24, turn + 9));
    fill(kept, 24, turn + 10);
    { _Alignas(64) char late[8]; fill(late, 8, 2); char *volatile at = late; CHECK((uintptr_t)at % 64 == 0); }
  }
}

static jmp_buf landing;
APART static void leave(void) { longjmp(landing, one); }

/* No edge of the graph leads from `leave` back to `setjmp`. */
APART static void second_return(void) {
  char outer[32];
  fill(outer, 32, 3);
  if (setjmp(landing)) {
    CHECK(holds(outer, 32, 3));
    return;
  }
  char inner[32];
  fill(inner, 32, 4);
  leave();
}

APART static void jumped_into(int skips) {
  { char before[16]; fill(before, 16, 5); }
  if (skips) goto inside;
  {
    char bypassed[16];
  inside:
    fill(bypassed, 16, 6);
    { char nested[16]; fill(nested, 16, 7); }
    CHECK(holds(bypassed, 16, 6));
  }
}

/* ---- Globals. */

uint8_t flag, odd[3], aliased;
extern uint8_t other_name __attribute__((alias("aliased")));
static uint16_t half;
uint32_t word, table[40], preset = 7, other_preset = 8;
static uint64_t wide;
_Alignas(32) uint8_t strict[2];
__attribute__((weak)) uint32_t replaceable;

APART static void write_globals(int index) {
  flag = 1, odd[index] = 2, half += 3, word = preset++ + other_preset++, wide += 5ull << 32;
  table[index] = 6, table[39] = 7, strict[1] = 8, replaceable = 9, aliased = 10;
}

/* Each is reached by its own symbol here. */
APART static int is_at(const volatile void *address, int value) { return *(const volatile uint8_t *)address == value; }
#define READER(name, expression) APART static uint64_t name(void) { return expression; }
READER(read_flag, flag) READER(read_odd, odd[1]) READER(read_half, half) READER(read_word, word)
READER(read_wide, wide) READER(read_last, table[39]) READER(read_preset, other_preset)

static void globals(void) {
  write_globals(one);
  CHECK(read_flag() == 1 && read_odd() == 2 && read_half() == 3 && read_word() == 15 && read_wide() == 5ull << 32);
  CHECK(read_last() == 7 && read_preset() == 9 && is_at(&table[1], 6) && is_at(&strict[1], 8));
  uint8_t *volatile at = strict;
  CHECK((uintptr_t)at % 32 == 0 && is_at(&replaceable, 9) && is_at(&other_name, 10));
}

/* ---- Registers. */

APART static unsigned light(unsigned x) { return x * 3 + 1; }
APART static unsigned stacked(unsigned x) { return light(x) ^ light(x + 1); }
APART static unsigned divides(unsigned x) { return (uint64_t)x * x / (x + 7ull); }
APART static unsigned hands_on(unsigned x) { return divides(x + 1); }
APART static unsigned recurses(unsigned x) { return x < 2 ? x : recurses(x - 1) * 3 - recurses(x - 2); }

#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15) f(16) f(17)
#define LOAD(n) unsigned v##n = one * (n + 100);
#define SEE(n) CHECK(v##n == n + 100);
#define KEEPS(callee, result) APART static void around_##callee(void) { EACH(LOAD) CHECK(callee(one + 4) == result); EACH(SEE) }
KEEPS(light, 16) KEEPS(stacked, 3) KEEPS(divides, 2) KEEPS(hands_on, 2) KEEPS(recurses, 55)

int main(void) {
  across_turns(one + 2), second_return(), jumped_into(one), jumped_into(!one);
  globals();
  around_light(), around_stacked(), around_divides(), around_hands_on(), around_recurses();
}
