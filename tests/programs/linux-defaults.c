/* Passes floats to glibc and back: named, variadic, complex, and in a struct beside an integer. */
#include <complex.h>
#include <math.h>
#include <stdio.h>
struct mixed { float scale; int count; };
__attribute__((noinline)) struct mixed halve(struct mixed m) { return (struct mixed){m.scale / 2, -m.count}; }
int main(int argc, char **argv) {
  struct mixed m = halve((struct mixed){0.5f * argc, 2});
  printf("%.3f %.1f %d %.2f\n", hypot(2 * argc, 3), cabsf(3 * argc + 4 * I), m.count, m.scale);
}
