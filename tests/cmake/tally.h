#pragma once

extern "C" {
extern int calls;
int tally(int number);
const char *greeting();
}

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};

Shape *square(int side);
