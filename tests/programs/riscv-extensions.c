// Prints what small functions compute. Between them they give a compiler cause to use Zcb, Zcmp, Zicond, Zbkb, F and D.

int printf(const char *, ...);

#define KEPT __attribute__((noinline))
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;

static volatile u32 state = 1;
KEPT u32 next(void) { return state = state * 1664525 + 1013904223; }
KEPT u32 mix(u32 a, u32 b) { return (a ^ b >> 7) * 33 + next(); }

// Narrow accesses and extensions.
KEPT u32 bytes(volatile u8 *p, u32 x) { p[1] = x, p[2] = x >> 9; return p[0] + p[1] * p[2] + p[3]; }
KEPT u32 halves(volatile u16 *p, u32 x) { p[1] = x; return p[0] ^ p[1] << 1; }
KEPT int signed_half(volatile short *p) { return p[1]; }
KEPT u32 low_byte(u32 x) { return x & 0xff; }
KEPT u32 low_half(u32 x) { return x & 0xffff; }
KEPT int byte_with_sign(u32 x) { return (signed char)x; }
KEPT int half_with_sign(u32 x) { return (short)x; }
KEPT u64 low_word(u64 x) { return x & 0xffffffff; }
KEPT u32 inverse(u32 x) { return ~x; }
KEPT unsigned long product(unsigned long x, unsigned long y) { return x * y; }

// Choices.
KEPT u32 kept_if(u32 x, u32 c) { return c ? x : 0; }
KEPT u32 kept_unless(u32 x, u32 c) { return c ? 0 : x; }
KEPT u32 either(u32 x, u32 y, u32 a, u32 b) { return a < b ? x : y; }
KEPT u32 constants(u32 a, u32 b) { return a == b ? 1000 : 7; }
KEPT u32 perhaps_add(u32 x, u32 y, int c) { return c > 0 ? x + y : x; }

// Packing and turning.
KEPT u32 two_halves(u32 x, u32 y) { return (x & 0xffff) | y << 16; }
KEPT u32 two_bytes(u32 x, u32 y) { return (x & 0xff) | (y & 0xff) << 8; }
KEPT u64 two_words(u64 x, u64 y) { return (x & 0xffffffff) | y << 32; }
KEPT u32 turned(u32 x, u32 n) { return __builtin_bitreverse32(__builtin_rotateleft32(x, n)) & ~__builtin_bswap32(n); }

// Frames with none, some and all of the saved registers.
KEPT u32 one_call(u32 x) { return mix(x, 1) + 1; }
KEPT int returns_zero(u32 *p) { *p = next(); return 0; }
KEPT u32 both_arguments(u32 a, u32 b) { next(); mix(a, b); return mix(a, b) + a; }
KEPT u32 then_jumps(u32 a) { return one_call(a + next()); }
KEPT u32 with_array(u32 a) { u32 room[7]; returns_zero(&room[a % 7]); return room[a % 7] + a; }
KEPT u32 many(u32 a, u32 b) {
  u32 c = next(), d = next(), e = next(), f = next(), g = next(), h = next(), i = next(), j = next(), k = next();
  u32 l = next();
  return mix(a, b) + mix(c, d) * mix(e, f) - mix(g, h) + (mix(i, j) ^ mix(k, l));
}

// Floats, with no product that a compiler could fuse with a sum.
KEPT float singles(float x, float y, int n) { return x < y ? (x - n) / y : __builtin_fabsf(x + y) * (u32)n; }
KEPT double doubles(double x, float y, u32 n) { return x >= y ? __builtin_copysign(x / n, y) : -(x + y); }
KEPT double across_calls(double x, float y) { float z = singles(y, x, next() >> 20); return doubles(x, z, 3) + x - y; }
KEPT int whole(double x, float y) { return (int)x + (u32)__builtin_fabsf(y); }

int main(void) {
  for (int turn = 0; turn < 12; turn++) {
    u32 a = next(), b = next(), c = next() >> 30, kept = 5;
    u8 four[4] = {a, 0, 0, b};
    u16 two[2] = {b, 0};
    u64 wide = (u64)a << 32 | b;
    printf("%x ", bytes(four, a) + halves(two, a));
    printf("%d %x %x %d %d ", signed_half((short *)two), low_byte(a), low_half(a), byte_with_sign(a), half_with_sign(a));
    printf("%llx %x %x\n", low_word(wide), inverse(a), (u32)product(a, b));
    printf("%x %x %x %x %x ", kept_if(a, c), kept_unless(a, c), either(1, c, a, b), constants(c, 1), perhaps_add(a, c, b));
    printf("%x %x %llx %x\n", two_halves(a, b), two_bytes(a, b), two_words(wide, a), turned(a, b));
    printf("%x ", one_call(a));
    printf("%d ", returns_zero(&kept));
    printf("%x ", both_arguments(a, kept));
    printf("%x ", then_jumps(a));
    printf("%x ", with_array(b));
    printf("%x\n", many(a, b));
    double x = (int)a / 4096.0;
    float y = (int)b / 4096.0f;
    printf("%a %a %d ", singles(x, y, c), doubles(x, y, b), whole(x, y));
    printf("%a\n", across_calls(x, y));
  }
}
