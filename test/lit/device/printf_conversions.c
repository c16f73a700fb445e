// A kernel's printf gives the same bytes as the host's, for each of C's conversions.

// REQUIRES: headroom-plugin
// RUN: %libomptarget-compile-generic
// RUN: %libomptarget-run-generic host > %t.host
// RUN: %libomptarget-run-generic > %t.device
// RUN: diff <(tail -n +2 %t.host) <(tail -n +2 %t.device)
// RUN: %fcheck-generic < %t.device
// CHECK: on_host=0
// CHECK: 100% of %d stays text
// CHECK: the end

#include <omp.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#pragma omp declare target
static void print_all(int one) {
  printf("on_host=%d\n", omp_is_initial_device());
  printf("%d %i %u %o %x %X|%+d|% d|%#x|%#o\n", -one, INT32_MIN, -one, 8, 255, 255, 1, 1, 255, 8);
  printf("%hhd %hhu %hd %hu %c %ld %llu\n", (char)-one, (char)-one, (short)-one, (short)-one, 'c',
         INT64_MIN, ~0ull);
  printf("%jd %zu %td %d %lx\n", INTMAX_MAX, SIZE_MAX, (ptrdiff_t)-one, 7, 1ul << 40);
  printf("%f %F %e %E %g %G %a %A\n", 0.1, __builtin_inf(), 1e300, -1e-300, 1e-5, 1e20, 0.75, 3.0);
  printf("%d %f %.0f %#.0f %.17g %lf %f\n", one, 1.5f, 2.5, 2.0, 0.1, -0.0, __builtin_nan(""));
  printf("[%5d|%-5d|%05d|%.3d|%*d|%*d|%.*f|%*.*f|%.*f]\n", 1, 2, 3, 4, 4, 5, -4, 6, 2, 7.0, 8, 3,
         9.0, -1, 1.0);

  char on_stack[] = {'a' + one, 't', 0}, unterminated[3] = {'x', 'y', 'z'};
  printf("[%s|%8s|%-8s|%.2s|%.3s|%.*s|%s|%.0s]\n", "literal", on_stack, on_stack, "cut",
         unterminated, one, unterminated, "", "none");
  printf("%ls|%.2ls|%lc|%p|%p\n", L"wide", L"wide", L'w', (void *)0x1234, (void *)0);
  printf("100%% of %s stays text\n", "%d");

  char long_text[300], format[] = "made at run time: %?\n";
  for (int i = 0; i < 300; ++i)
    long_text[i] = i < 299 ? 'a' + i % 26 : 0;
  format[19] = one ? 's' : 'p';
  printf(format, long_text);
  printf("no arguments, and no line end");
  putchar('\n');
  puts("the end");
}
#pragma omp end declare target

int main(int argc, char **argv) {
  if (argc > 1)
    print_all(1);
  else {
#pragma omp target
    print_all(argc);
  }
}
