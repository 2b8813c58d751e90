// Throws through the standard library and through frames of every shape. It prints what it sees, and the order.
#include <algorithm>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#define APART __attribute__((noinline))

static volatile int one = 1;

struct Guard {
  int number;
  ~Guard() { std::printf("~%d ", number); }
};

namespace {
struct Private {
  int code;
};
} // namespace
struct Base {
  virtual ~Base() {}
};
struct Derived : Base {};

APART int fail(int kind) {
  switch (kind) {
  case 1: throw 17;
  case 2: throw Private{23};
  case 3: throw Derived();
  case 4: throw std::out_of_range("far");
  case 5: throw "text";
  case 6: throw 2.5;
  }
  return kind * 3;
}

// The first clause that fits is taken, in the inner block before the outer.
APART int choose(int kind) {
  try {
    Guard outer{kind};
    try {
      Guard inner{-kind};
      return fail(kind);
    } catch (int thrown) {
      return thrown;
    } catch (Private &thrown) {
      return thrown.code;
    }
  } catch (Base &) {
    return 100;
  } catch (const std::logic_error &error) {
    return error.what()[0];
  } catch (const char *) {
    throw;
  } catch (...) {
    return -1;
  }
}

// More values live into the handler than there are registers, and each call leaves them different.
APART long long crowded(int kind, int (*call)(int)) {
  int a = one, b = 2 * one, c = 3 * one, d = 4 * one, e = 5 * one, f = 6 * one, g = 7 * one, h = 8 * one;
  int i = 9 * one, j = 10 * one, k = 11 * one, l = 12 * one, m = 13 * one, n = 14 * one;
  long long wide = 0x100000001LL * one;
  double real = 1.5 * one;
  for (int turn = 0; turn < 4; turn++) {
    try {
      a += call(turn == 0 ? kind : 7), std::swap(b, c), real *= 2;
      d ^= call(turn == 1 ? kind : 8), std::swap(e, f), wide += g;
      h -= call(turn == 3 ? kind : 9), std::swap(i, n), real += j;
    } catch (int thrown) {
      k += thrown + a, l += b * d, m += e * h + i;
    }
  }
  return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + g + h + 13 * i + j + k + l + m + n + wide + (long long)real;
}

struct Large {
  int words[9];
};
APART Large on_the_stack(int a, int b, int c, int d, int e, int f, int g, int h, int i, Large large) {
  large.words[a] += fail(i) + b + c + d + e + f + g + h;
  return large;
}

APART int moving_stack(int kind) {
  alignas(64) volatile int aligned[700];
  volatile char *dynamic = (volatile char *)__builtin_alloca(100 * one);
  aligned[699] = 5, dynamic[99] = 6;
  try {
    return on_the_stack(1, 2, 3, 4, 5, 6, 7, 8, kind, Large{{1, 2, 3}}).words[1];
  } catch (int thrown) {
    return thrown + aligned[699] + dynamic[99];
  }
}

// Only the slow path has a frame.
APART int leaves_early(int kind) {
  if (kind > 50) return kind;
  Guard guard{50};
  return fail(kind);
}

APART void specified(int kind) throw(int, Private) { fail(kind); }
APART void specified_again(int kind) throw(double, Base, int) {
  try {
    specified(kind);
  } catch (Private &) {
    fail(4);
  }
}

APART void through_the_library() {
  std::vector<std::string> words = {"pear", "apple", "a word too long for a short string", "fig"};
  int comparisons = 0;
  try {
    std::sort(words.begin(), words.end(), [&](const std::string &a, const std::string &b) {
      if (++comparisons == 3) throw std::runtime_error(a + "/" + b);
      return a < b;
    });
  } catch (const std::exception &error) {
    std::printf("%s\n", error.what());
  }
  try {
    words.at(1).substr(99 * one);
  } catch (const std::out_of_range &) {
    std::puts("out of range");
  }
}

int main() {
  for (int kind = 0; kind < 7; kind++) {
    try {
      std::printf("%d\n", choose(kind));
    } catch (const char *text) {
      std::puts(text);
    }
  }
  for (int kind = 0; kind < 2; kind++) std::printf("%d %d\n", int(crowded(kind, fail) % 1000003), moving_stack(kind));
  try {
    leaves_early(leaves_early(51 * one) - 50);
  } catch (int thrown) {
    std::printf("%d\n", thrown);
  }
  std::set_unexpected([] { throw -5; });
  for (int kind : {1, 2, 6}) {
    try {
      specified_again(kind);
    } catch (int thrown) {
      std::printf("specified %d\n", thrown);
    }
  }
  through_the_library();
}
