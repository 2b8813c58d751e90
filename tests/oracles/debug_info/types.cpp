// One of each kind of type and declaration that clang describes.
namespace outer {
inline namespace version { enum class Mode : unsigned char { Off, On = 200 }; }
namespace { int hidden = 2; }
int shown = 1;
}
namespace alias = outer;
using outer::shown;
using namespace outer;

struct Base { virtual int area() const = 0; int tag = 1; };
class Shape : public virtual Base {
public:
  explicit Shape(int side) : side(side) {}
  Shape(const Shape &) = delete;
  int area() const override;
  int moved() && { return side; }
  static constexpr float ratio = 1.5f;
  static constexpr unsigned most = 0xffffffff;
  static int count;
protected:
  union { int side; char bytes[4]; };
};
int Shape::count = 6;
int Shape::area() const { return side + hidden++; }

template <class T> struct Box { T item; };
template <template <class> class Holder, int N, int *P, class... Rest> struct Many { Holder<int> items[N]; };
Many<Box, 2, &shown, char, long> many = {{{4}, {5}}};
template <int (Shape::*)() const> struct Delegate {};
Delegate<&Shape::area> delegate;
Mode mode = Mode::On;
int Shape::*field;
int (Shape::*method)() const = &Shape::area;
decltype(nullptr) nothing;
typedef int Lanes __attribute__((vector_size(16)));
Lanes lanes = {1, 2, 3, 4};
_Complex float complex;
_Atomic(int) atomic;
_BitInt(17) odd = -5;
const volatile char16_t *__restrict text;
thread_local int first = 1, second = 2;
[[noreturn]] void fail(const char *, ...);

int use(int &&length) {
  Shape shape(length);
  int sized[length];
  auto add = [&](int more) { return sized[0] = shape.area() + more; };
  if (length > 9) goto out;
  return add(first + second) + Shape::ratio + (Shape::most & 1);
out:
  fail("long");
}
