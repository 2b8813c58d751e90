#include <cstdio>
#include <exception>
#include <memory>

int main() {
  try {
    std::unique_ptr<Shape> shape(square(4));
    int total = tally(shape->area());
    std::printf("%s: %d in %d calls\n", greeting(), total, calls);
    square(-1);
  } catch (const std::exception &error) {
    std::puts(error.what());
  }
}
