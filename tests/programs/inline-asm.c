// Inline assembly and builtins, with no library. It exits with 0, or with the number of the check that failed.

typedef unsigned long word;
typedef unsigned long long u64;
#define APART __attribute__((noinline))

#if defined __riscv
#define ADD(to, a, b) "add " to ", " a ", " b "\n"
#define MOVE(to, from) "mv " to ", " from "\n"
#define IF_ZERO(reg, label) "beqz " reg ", " label "\n"
#define JUMP(label) "j " label "\n"
#define LOAD(to, from) "lw " to ", " from "\n"
#define FIRST "a0"
#define SECOND "a1"
#define SCRATCH "t1"
#define FAR 1100000
#elif defined __aarch64__
#define ADD(to, a, b) "add " to ", " a ", " b "\n"
#define MOVE(to, from) "mov " to ", " from "\n"
#define IF_ZERO(reg, label) "cbz " reg ", " label "\n"
#define JUMP(label) "b " label "\n"
#define LOAD(to, from) "ldrsw " to ", " from "\n"
#define FIRST "x0"
#define SECOND "x1"
#define SCRATCH "x16"
#define FAR 1100000
#else
#define ADD(to, a, b) "adds " to ", " a ", " b "\n"
#define MOVE(to, from) "mov " to ", " from "\n"
#define IF_ZERO(reg, label) "cmp " reg ", #0\nbeq " label "\n"
#define JUMP(label) "b " label "\n"
#define LOAD(to, from) "ldr " to ", " from "\n"
#define FIRST "r0"
#define SECOND "r1"
#define SCRATCH "r12"
#define FAR 5000
#endif

static _Noreturn void leave(word status) {
  register word first asm(FIRST) = status;
#if defined __riscv
  asm volatile("li a7, 93; ecall" ::"r"(first));
#elif defined __aarch64__
  asm volatile("mov x8, 93; svc 0" ::"r"(first));
#else
  asm volatile("movs r7, #1; svc 0" ::"r"(first));
#endif
  __builtin_unreachable();
}

#define CHECK(condition) ((condition) ? (void)0 : leave(__COUNTER__ + 1))

static volatile word one = 1;
APART static word opaque(word value) {
  asm volatile("" : "+r"(value));
  return value;
}

// More values than any target has registers, all live across what comes between these two.
#define EACH(step) \
  step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7) step(8) step(9) step(10) step(11) \
  step(12) step(13) step(14) step(15) step(16) step(17) step(18) step(19) step(20) step(21) step(22) step(23) \
  step(24) step(25) step(26) step(27) step(28) step(29) step(30) step(31) step(32) step(33)
#define DECLARE(n) word held##n = one + n;
#define DIFFERENCE(n) | (held##n - one - n)
#define CROWD EACH(DECLARE)
#define DAMAGE (0 EACH(DIFFERENCE))

// asm goto

APART static word goto_with_outputs(word a, word b) {
  word sum, twice;
  asm goto(ADD("%0", "%2", "%3") ADD("%1", "%0", "%0") IF_ZERO("%2", "%l[first]") IF_ZERO("%3", "%l[second]")
           : "=&r"(sum), "=&r"(twice) : "r"(a), "r"(b) : "cc" : first, second);
  return sum + twice;
first:
  return opaque(sum) + 100 * twice;
second:
  return 1000 * sum + opaque(twice);
}

APART static word goto_in_a_crowd(word a, word b) {
  CROWD
  word sum = b, way = 1;
  asm goto(ADD("%0", "%0", "%1") IF_ZERO("%1", "%l[first]") IF_ZERO("%0", "%l[second]")
           : "+&r"(sum) : "r"(a) : "cc" : first, second);
  way = opaque(10);
second:
  way += opaque(20);
first:
  return DAMAGE ? 0 : 100 * sum + way;
}

APART static word goto_with_named_outputs(word a) {
  CROWD
  register word named asm(SECOND), scratch asm(SCRATCH);
  word stored;
  asm goto(MOVE("%0", "%3") MOVE("%1", "%3") MOVE("%2", "%3") IF_ZERO("%4", "%l[zero]")
           : "=&r"(named), "=&r"(scratch), "=&rm"(stored) : "r"(a + 7), "r"(a) : "cc" : zero);
  return named + scratch + stored + DAMAGE;
zero:
  return named * scratch * stored + DAMAGE;
}

APART static word goto_in_a_loop(word count) {
  word total = 0;
again:
  total += count;
  asm goto(ADD("%0", "%0", "%1") IF_ZERO("%0", "%l[done]") JUMP("%l[again]")
           : "+r"(count) : "r"((word)-1) : "cc" : again, done);
  __builtin_unreachable();
done:
  return total + count;
}

// Each statement must skip its own rest, though it lands where it would fall through to.
APART static word goto_to_the_next_statement(word a) {
  word value = a;
  asm goto(IF_ZERO("%1", "%l[next]") ADD("%0", "%0", "%0") : "+&r"(value) : "r"(a & 1) : "cc" : next);
next:
  asm goto(IF_ZERO("%1", "%l[last]") ADD("%0", "%0", "%0") : "+&r"(value) : "r"(a & 2) : "cc" : last, other);
last:
  return value;
other:
  return 0;
}

// As kernels patch their branches: only a table names the label.
APART static word goto_through_a_table(void) {
  extern const int patch_table[2];
  asm goto("1: nop\n.pushsection .rodata\n.balign 4\npatch_table: .long 1b - ., %l[patched] - .\n.popsection"
           :::: patched);
  return patch_table[1] + 4 - patch_table[0] != 0;
patched:
  return opaque(0);
}

static void check_goto(void) {
  CHECK(goto_with_outputs(one, 2) == 9 && goto_with_outputs(0, 2 * one) == 402 && goto_with_outputs(one, 0) == 1002);
  CHECK(goto_in_a_crowd(one, 2) == 330 && goto_in_a_crowd(0, 2 * one) == 201 && goto_in_a_crowd(one, -1) == 21);
  CHECK(goto_with_named_outputs(one) == 24 && goto_with_named_outputs(one - 1) == 343);
  CHECK(goto_in_a_loop(10 * one) == 55);
  for (word a = 4 * one; a < 8; a++) CHECK(goto_to_the_next_statement(a) == a << (a & 1) << (a >> 1 & 1));
  CHECK(goto_through_a_table());
}

// Constraints

struct block { word words[5]; };
int numbers[4] = {10, 20, 30, 40};

APART static word register_or_memory(word a, unsigned char small, u64 wide) {
  CROWD
  word b = a + 1, c = a + 2, d;
  static struct block block = {{1, 2, 3, 4, 5}};
  asm volatile("" : "+g"(a), "+rm"(small) :: "memory");
  asm volatile("" : "+r,m"(b), "+r,m"(wide) :: "memory");
  asm volatile("" : "+m,r"(block) :: "memory");
  asm volatile("" : "+X"(c) : "X"(a), "X"(3), "X"(opaque), "g"(block) : "memory");
  // Only the second alternative suits a variable.
  asm(LOAD("%0", "%1") : "=r,r"(d) : "n,m"(a));
  return a + b + c + d + small + block.words[4] + (word)(wide >> 32) + (word)wide + DAMAGE;
}

#if __SIZEOF_POINTER__ == 8
typedef unsigned __int128 pair;
#else
typedef u64 pair;
#endif
#define HALF (8 * sizeof(word))
#define PAIR(high, low) ((pair)(high) << HALF | (low))

APART static pair two_registers(pair a, pair b) {
  CROWD
  asm volatile("" : "+r"(a));
#if defined __arm__
  asm("adds %Q0, %Q0, %Q1\nadcs %R0, %R1" : "+&l"(a) : "l"(b) : "cc");
#elif defined __aarch64__
  asm("adds %0, %0, %1\nadc %H0, %H0, %H1" : "+&r"(a) : "r"(b) : "cc");
#else
  // The text can name only the first register of a pair, so it goes by their numbers.
  asm volatile(".if %N0 & 1 | %N1 & 1\n.error \"odd\"\n.endif\n"
               ".insn 4, 0x33 | %N0 << 7 | %N0 << 15 | %N1 << 20\n"
               "sltu t0, %0, %1\n"
               ".insn 4, 0x33 | (%N0 + 1) << 7 | (%N0 + 1) << 15 | (%N1 + 1) << 20\n"
               ".insn 4, 0x33 | (%N0 + 1) << 7 | (%N0 + 1) << 15 | 5 << 20"
               : "+&R"(a) : "cR"(b) : "t0", "a0");
#endif
  return a + DAMAGE;
}

#if __SIZEOF_POINTER__ == 4
APART static word named_pair(pair a) {
  register pair both asm(FIRST) = a;
  word high;
  asm(MOVE("%0", SECOND) : "=r"(high) : "r"(both));
  return high;
}
#endif

APART static word own_constraints(word a, word b) {
  CROWD
  word sum, fetched = 20;
#if defined __arm__
  asm("mov %0, %1\nadd %0, %2\nadd %0, %3" : "=&h"(sum) : "h"(a), "h"(b), "h"(a) : "r10");
#elif defined __aarch64__
  asm("add %0, %1, %2\nadd %0, %0, %1" : "=&r"(sum) : "r"(a), "r"(b));
  asm("adrp %0, %1\nldrsw %0, [%0, :lo12:%1]" : "=r"(fetched) : "S"(&numbers[1]));
#else
  asm("c.and %0, %0\nc.add %0, %1\nc.add %0, %2" : "=&cr"(sum) : "cr"(a), "cr"(b), "0"(a) : "a5", "a3");
  asm("lla %0, %1\nlw %0, (%0)" : "=r"(fetched) : "S"(&numbers[1]));
#endif
  return sum + fetched + DAMAGE;
}

#ifdef __aarch64__
APART static word flag_outputs(word a, word b) {
  CROWD
  _Bool below, equal;
  long less;
  int carry;
  asm goto("cmp %4, %5\ncbz %4, %l[zero]" : "=@cclo"(below), "=@cceq"(equal), "=@cclt"(less), "=@cccs"(carry)
           : "r"(a), "r"(b) :: zero);
  return (below | equal << 1 | less << 2 | carry << 3) + DAMAGE;
zero:
  return (16 | below | equal << 1 | less << 2 | carry << 3) + DAMAGE;
}
#endif

static void check_constraints(void) {
  CHECK(register_or_memory(one, 250, (u64)one << 32) == 263 + (word)((u64)one << 32));
  CHECK(two_registers(PAIR(one, -1ul), PAIR(5, 3 * one)) == PAIR(7, 2));
#if __SIZEOF_POINTER__ == 4
  CHECK(named_pair(PAIR(6 * one, 4)) == 6);
#endif
  CHECK(own_constraints(3 * one, 100) == 126);
#ifdef __aarch64__
  CHECK(flag_outputs(one, 2) == 5 && flag_outputs(one, 1) == 10 && flag_outputs(-one, 1) == 12);
  CHECK(flag_outputs(0, one) == 21);
#endif
}

// Long statements

asm(".macro nops count\n.rept \\count\nnop\n.endr\n.endm");
#define TEXT(number) #number
#define TO_TEXT(number) TEXT(number)
// Jumps over `filling` as far as the target can.
#if defined __riscv
#define SKIP(filling) asm volatile("jump 9f, t0\n" filling "\n9:" ::: "t0")
#elif defined __aarch64__
#define SKIP(filling) asm volatile("b 9f\n" filling "\n9:")
#else
#define SKIP(filling) asm volatile("bl 9f\n" filling "\n9:" ::: "lr")
#endif

#define OVER(name, statement) \
  APART static word name(word a) { \
    word total = 0x12345678; \
    for (word turn = 0; turn < a; turn++) { \
      if (turn & 1) { statement; total ^= 0x0f1e2d3c; } \
      total += opaque(0x01020304); \
    } \
    return total; \
  }
OVER(over_space, SKIP(".space 2 * (" TO_TEXT(FAR) " / 2)"))
OVER(over_fill, SKIP(".fill 10000, 4, 0"))
OVER(over_a_macro, asm volatile("nops 9000"))
OVER(over_alignment, SKIP(".balign 65536"))
OVER(over_a_file, SKIP(".incbin \"filling.bin\""))
OVER(over_an_origin, SKIP("8: .org 8b + 40000"))

APART static word far_label(word a) {
  asm goto(IF_ZERO("%0", "%l[zero]") :: "r"(a) : "cc" : zero);
  SKIP(".space " TO_TEXT(FAR));
  a = opaque(a + 1);
zero:
  return a + 5;
}

#ifdef __arm__
APART static word own_literals(word a) {
  word first, second;
  asm volatile("ldr %0, =0x11223344" : "=l"(first));
  asm volatile("nops 600");
  asm volatile("ldr %0, =numbers" : "=l"(second));
  return first + *(int *)second + a;
}
#endif

static void check_long_statements(void) {
  static word (*const all[])(word) = {over_space, over_fill, over_a_macro, over_alignment, over_a_file, over_an_origin};
  for (word index = 0; index < 6; index++)
    CHECK(all[index](3 * one) == ((0x12345678ul + 0x01020304) ^ 0x0f1e2d3c) + 2 * 0x01020304);
  CHECK(far_label(one) == 7 && far_label(one - 1) == 5);
#ifdef __arm__
  CHECK(own_literals(one) == 0x11223344 + 11);
#endif
}

// Builtins

register word stack_pointer asm("sp");
#if defined __riscv
register word kept asm("tp");
#elif defined __aarch64__
register word kept asm("x18");
#endif

#ifndef __arm__
APART static void keep(word value) { kept = value; }
#endif

static char *flushed[2];
void __clear_cache(void *start, void *end) { flushed[0] = start, flushed[1] = end; }

extern char marked_start[], marked_end[];
asm(".pushsection .rodata\nmarked_start: .space 2\nmarked_end:\n.popsection");

static void check_builtins(void) {
  char local[4];
  CHECK((word)local - stack_pointer < 4096);
  // The function's own variables are out of reach meanwhile.
  static volatile word lowered;
  stack_pointer -= 64;
  lowered = stack_pointer;
  stack_pointer += 64;
  CHECK(lowered == stack_pointer - 64);
#ifndef __arm__
  keep(41 * one);
  CHECK(kept == 41);
  u64 earlier = __builtin_readcyclecounter();
  CHECK(__builtin_readcyclecounter() >= earlier && earlier != 0);
#endif
#ifdef __aarch64__
  __builtin_arm_wsr64("tpidr_el0", 99 * one);
  __builtin_arm_dmb(11);
  __builtin_arm_isb(15);
  __builtin_arm_yield();
  CHECK(__builtin_arm_rsr64("3:3:13:0:2") == 99 && __builtin_thread_pointer() == (void *)99);
#endif
  __builtin___clear_cache(local, local + 3);
  CHECK(flushed[0] == local && flushed[1] == local + 3);
  CHECK(numbers[marked_end - marked_start] == 30 && (&numbers[3])[(signed char)(marked_start - marked_end)] == 20);
}

void _start(void) {
  check_goto();
  check_constraints();
  check_long_statements();
  check_builtins();
  leave(0);
}
