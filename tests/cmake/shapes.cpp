#include "tally.h"

#include <stdexcept>
#include <string>

namespace {
struct Square : Shape {
  int side;
  explicit Square(int side) : side(side) {}
  int area() const override { return side * side; }
};

const int at_start = tally(1);
} // namespace

Shape *square(int side) {
  if (side < 0) throw std::domain_error("no side is " + std::to_string(side));
  return new Square(side);
}
