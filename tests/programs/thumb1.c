// What only Thumb1 finds hard. `main` returns 0 or the number of the failing check.
#include <stdarg.h>

#define APART __attribute__((noinline))
#define TIMES4(x) x x x x
#define TIMES64(x) TIMES4(TIMES4(TIMES4(x)))

volatile unsigned sink;
volatile int one = 1;

// Aggregates that are split between the registers and the stack.
struct words { int a[20]; };
struct pairs { long long a[10]; };

APART int split_words(int x, struct words w, int y) { return x + w.a[0] + w.a[2] + w.a[3] + w.a[19] + y; }

APART long long split_pairs(int x, struct pairs p, ...) {
    va_list list;
    va_start(list, p);
    int first = va_arg(list, int);
    long long second = va_arg(list, long long);
    va_end(list);
    return x + p.a[0] + p.a[1] + p.a[9] + first + second;
}

APART int from_a_dynamic_frame(int count, struct words *w) {
    _Alignas(64) volatile int aligned[300];
    volatile char bytes[count];
    aligned[299] = bytes[count - 1] = 5;
    return split_words(aligned[299], *w, bytes[count - 1]) + ((unsigned)aligned & 63);
}

APART void overwrite_high_registers(void) {
    __asm__ volatile("mov r8, %0\n mov r11, %0" : : "l"(0) : "r8", "r11");
}

APART int keeps_high_registers(int x) {
    __asm__ volatile("mov r8, %0\n mov r11, %0\n bl overwrite_high_registers\n mov %0, r8\n add %0, r11"
                     : "+l"(x) : : "r0", "r1", "r2", "r3", "r8", "r11", "r12", "lr", "cc");
    return x;
}

// Jump tables whose entries need one, two and four bytes, in functions that call nothing. The cases are long enough
// for far jumps, and have no barrier for a pool to follow.
#define STEP sink = sink * 0x01000193 + (__COUNTER__ + 0x12345);
#define CASES(name, padding)                        \
    APART int name(int which) {                     \
        switch (which) {                            \
        case 0: sink = 10; break;                   \
        case 1: sink = 11; padding; sink = 1; break; \
        case 2: sink += 12; break;                  \
        case 3: sink ^= 13; break;                  \
        case 4: sink -= 14; padding; sink = 4; break; \
        case 5: sink *= 15; break;                  \
        }                                           \
        return sink;                                \
    }
#define SPACE(bytes) __asm__ volatile("bl 1f\n .space " #bytes "\n1:" : : : "lr")

CASES(byte_table, STEP)
CASES(half_table, TIMES4(TIMES64(STEP)))
CASES(word_table, SPACE(40000))

APART int walks(int (*cases)(int)) {
    static const int expected[] = {10, 1, 13, 0, 4, 60, 60};
    for (int which = 0; which < 7; which++)
        if (cases(which * one) != expected[which]) return 0;
    return 1;
}

int main(void) {
    struct words w;
    struct pairs p;
    for (int i = 0; i < 20; i++) w.a[i] = i * one;
    for (int i = 0; i < 10; i++) p.a[i] = (long long)(i * one) << 32;
    if (split_words(100, w, 1000) != 1124) return 1;
    if (split_pairs(1, p, 2, 1ll << 40) != (10ll << 32) + 3 + (1ll << 40)) return 2;
    if (from_a_dynamic_frame(9 * one, &w) != 34) return 3;
    if (keeps_high_registers(21 * one) != 42) return 4;
    if (!walks(byte_table)) return 5;
    if (!walks(half_table)) return 6;
    if (!walks(word_table)) return 7;
    return 0;
}
