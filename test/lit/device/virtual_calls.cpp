// An abstract class links and works in a kernel, even where no optimizer removes its vtable.

// RUN: %libomptarget-compilexx-generic -O0 && %libomptarget-run-generic | %fcheck-generic
// CHECK: on_host=0 sides=4

#include <cstdio>
#include <omp.h>

struct Shape {
  virtual ~Shape() = default;
  virtual int sides() const = 0;
  virtual void resize() = delete;
};

struct Square : Shape {
  int sides() const override { return 4; }
};

int main() {
  int on_host = 1, sides = 0;
#pragma omp target map(from : on_host, sides)
  {
    Shape *shape = new Square;
    on_host = omp_is_initial_device();
    sides = shape->sides();
    delete shape;
  }
  std::printf("on_host=%d sides=%d\n", on_host, sides);
}
