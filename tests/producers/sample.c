// `main` returns 0, or the number of the check that failed.
#include <stdarg.h>
#include <stddef.h>

struct node { struct node *next; unsigned kind : 3; int weight : 13; };
struct box { long long corners[3]; };

static struct node last = {NULL, 5, -7}, first = {&last, 2, 300};
struct node *list = &first;
volatile int three = 3;

__attribute__((noinline)) int total(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int sum = 0;
  while (count--) sum += va_arg(arguments, int);
  va_end(arguments);
  return sum;
}

__attribute__((noinline)) struct box grow(struct box box, int by) {
  box.corners[2] = box.corners[0] * by;
  return box;
}

__attribute__((noinline)) const char *name(int kind) {
  switch (kind) {
  case 0: return "zero";
  case 1: return "one";
  case 2: return "two";
  case 3: return "three";
  default: return "many";
  }
}

int main(void) {
  int weights = 0, product;
  for (struct node *node = list; node; node = node->next) weights += node->weight * (int)node->kind;
  if (weights != 565) return 1;
  if (grow((struct box){{1LL << 40, 2, 3}}, three).corners[2] != 3LL << 40) return 2;
  if (name(three)[2] != 'r') return 3;
  if (!__builtin_mul_overflow(three, 1 << 30, &product)) return 4;
  if ((int)(three * 2.5) != 7) return 5;
  return total(three, 10, 20, 30) == 60 ? 0 : 6;
}
