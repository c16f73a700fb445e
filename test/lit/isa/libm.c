// Every libm function, on edge and random values, against the host's long double result. The bounds
// are the errors that the ROCm maths library states, in units in the last place.
//
// RUN: %libomptarget-compile-generic -D_GNU_SOURCE -lm && %libomptarget-run-generic | %fcheck-generic
// CHECK-NOT: wrong
// CHECK: 124 functions agree

#include <float.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// Where C, or the library, states a result.
#define ANY 1
#define POSITIVE (x > 0)
#define SMALL (fabsl(x) < 12)
#define FINITE (isfinite(x) && x != 0)
#define FITS (fabsl(x) < 0x1p62)
#define NOT_BOTH_ZERO (x != 0 || y != 0)

// Where the library's own code misses it, as LLVM's constant folder shows without any GPU.
#define NOT_MINUS_ZERO (x != 0 || !signbit(x))
#define NOT_NEGATIVE_FLOAT (!isFloat || !(x < 0))

#define FUNCTIONS(ROW)                                                                             \
  ROW(acos, (x), 4, ANY)                                                                           \
  ROW(acosh, (x), 4, ANY)                                                                          \
  ROW(asin, (x), 4, ANY)                                                                           \
  ROW(asinh, (x), 4, ANY)                                                                          \
  ROW(atan, (x), 5, ANY)                                                                           \
  ROW(atan2, (x, y), 6, ANY)                                                                       \
  ROW(atanh, (x), 5, ANY)                                                                          \
  ROW(cbrt, (x), 2, ANY)                                                                           \
  ROW(ceil, (x), 0, ANY)                                                                           \
  ROW(copysign, (x, y), 0, ANY)                                                                    \
  ROW(cos, (x), 4, ANY)                                                                            \
  ROW(cosh, (x), 4, ANY)                                                                           \
  ROW(cosineOfPair, (x), 4, ANY)                                                                   \
  ROW(erf, (x), 16, ANY)                                                                           \
  ROW(erfc, (x), 16, ANY)                                                                          \
  ROW(exp, (x), 3, ANY)                                                                            \
  ROW(exp10, (x), 3, ANY)                                                                          \
  ROW(exp2, (x), 3, ANY)                                                                           \
  ROW(expm1, (x), 3, NOT_MINUS_ZERO)                                                               \
  ROW(fabs, (x), 0, ANY)                                                                           \
  ROW(fdim, (x, y), 0.5, ANY)                                                                      \
  ROW(floor, (x), 0, ANY)                                                                          \
  ROW(fma, (x, y, x), 0.5, ANY)                                                                    \
  ROW(fmax, (x, y), 0, NOT_BOTH_ZERO)                                                              \
  ROW(fmin, (x, y), 0, NOT_BOTH_ZERO)                                                              \
  ROW(fmod, (x, y), 0, ANY)                                                                        \
  ROW(frexp, (x, &n), 0, ANY)                                                                      \
  ROW(hypot, (x, y), 4, ANY)                                                                       \
  ROW(ilogb, (x), 0, FINITE)                                                                       \
  ROW(j0, (x), 6, SMALL)                                                                           \
  ROW(j1, (x), 6, SMALL &&NOT_MINUS_ZERO)                                                          \
  ROW(ldexp, (x, n), 0.5, ANY)                                                                     \
  ROW(lgamma, (x), IF_FLOAT(6, 4), POSITIVE)                                                       \
  ROW(llrint, (x), 0, FITS)                                                                        \
  ROW(llround, (x), 0, FITS)                                                                       \
  ROW(log, (x), 3, ANY)                                                                            \
  ROW(log10, (x), 3, ANY)                                                                          \
  ROW(log1p, (x), 2, NOT_MINUS_ZERO)                                                               \
  ROW(log2, (x), 3, ANY)                                                                           \
  ROW(logb, (x), 0, ANY)                                                                           \
  ROW(lrint, (x), 0, FITS)                                                                         \
  ROW(lround, (x), 0, FITS)                                                                        \
  ROW(modf, (x, &y), 0, ANY)                                                                       \
  ROW(nearbyint, (x), 0, ANY)                                                                      \
  ROW(neighbour, (x, y), 0, ANY)                                                                   \
  ROW(pow, (x, y), 16, ANY)                                                                        \
  ROW(remainder, (x, y), 0, ANY)                                                                   \
  ROW(remquo, (x, y, &n), 0, ANY)                                                                  \
  ROW(rint, (x), 0, ANY)                                                                           \
  ROW(round, (x), 0, ANY)                                                                          \
  ROW(scalbln, (x, n), 0.5, ANY)                                                                   \
  ROW(scalbn, (x, n), 0.5, ANY)                                                                    \
  ROW(sin, (x), 4, ANY)                                                                            \
  ROW(sineOfPair, (x), 4, ANY)                                                                     \
  ROW(sinh, (x), 4, ANY)                                                                           \
  ROW(sqrt, (x), 0.5, ANY)                                                                         \
  ROW(tan, (x), 5, ANY)                                                                            \
  ROW(tanh, (x), 5, ANY)                                                                           \
  ROW(tgamma, (x), 16, NOT_NEGATIVE_FLOAT)                                                         \
  ROW(trunc, (x), 0, ANY)                                                                          \
  ROW(y0, (x), 6, SMALL)                                                                           \
  ROW(y1, (x), 6, SMALL)

// These three need a second result, or a reference in their own precision.
#define neighbour nextafter
#define neighbourf nextafterf
#define neighbourl(x, y) IF_FLOAT(nextafterf(x, y), nextafter(x, y))
#define sineOfPair(x) (sincos(x, &(x), &y), x)
#define sineOfPairf(x) (sincosf(x, &(x), &y), x)
#define sineOfPairl sinl
#define cosineOfPair(x) (sincos(x, &(x), &y), y)
#define cosineOfPairf(x) (sincosf(x, &(x), &y), y)
#define cosineOfPairl cosl

#define IF_FLOAT(yes, no) (isFloat ? (yes) : (no))
#define NUMBER(name, arguments, bound, domain) name##Row,
enum { FUNCTIONS(NUMBER) ROWS };

static const double EDGES[] = {
    0,        0.5,   1,    1.5,    2,       2.5,          3,       10,      M_PI_2,       M_PI,
    88.7,     709.7, 1e22, 0x1p52, FLT_MIN, FLT_TRUE_MIN, FLT_MAX, DBL_MIN, DBL_TRUE_MIN, DBL_MAX,
    INFINITY, NAN};
enum {
  SIGNED_EDGES = 2 * sizeof EDGES / sizeof *EDGES,
  CASES = SIGNED_EDGES * SIGNED_EDGES + 2000
};

static double xs[CASES], ys[CASES], doubles[ROWS][CASES];
static float floats[ROWS][CASES];

static double edge(int index) { return index % 2 ? -EDGES[index / 2] : EDGES[index / 2]; }

/// Most are of moderate size, and the rest span the range of a float or of a double.
static double randomValue(void) {
  const int spans[] = {4, 4, 8, 20, 280, 2100};
  int span = spans[lrand48() % 6];
  return ldexp(2 * drand48() - 1, (int)(lrand48() % span) - span / 2 + 1);
}

static int exponentFor(int index) { return index * 37 % 601 - 300; }

// Clang's device headers have no long double.
#ifdef __AMDGCN__
int checkCase(int index, int isFloat);
#else
static int isWithin(double bound, int isFloat, long double got, long double want) {
  long double rounded = IF_FLOAT((float)want, (double)want);
  if (isnan(want) || isnan(got))
    return isnan(want) && isnan(got);
  if (isinf(got) || isinf(rounded))
    return got == rounded;
  if (want == 0)
    return got == 0 && !signbit(got) == !signbit(want);
  int exponent = fmax(ilogbl(want), IF_FLOAT(FLT_MIN_EXP, DBL_MIN_EXP) - 1);
  return fabsl(got - want) <=
         bound * ldexpl(1, exponent + 1 - IF_FLOAT(FLT_MANT_DIG, DBL_MANT_DIG));
}

static int checkCase(int index, int isFloat) {
  int wrong = 0;
#define CHECK_ROW(name, arguments, bound, domain)                                                  \
  {                                                                                                \
    long double x = IF_FLOAT((float)xs[index], xs[index]),                                         \
                y = IF_FLOAT((float)ys[index], ys[index]);                                         \
    int n = exponentFor(index);                                                                    \
    long double got = IF_FLOAT(floats[name##Row][index], doubles[name##Row][index]);               \
    if ((domain) && !isWithin(bound, isFloat, got, name##l arguments))                             \
      wrong = printf("wrong: " #name "%s(%La, %La, %d) = %La\n", IF_FLOAT("f", ""), x, y, n, got); \
  }
  FUNCTIONS(CHECK_ROW)
  return wrong;
}
#endif

int main(void) {
  for (int i = 0; i < CASES; ++i) {
    int isEdge = i < SIGNED_EDGES * SIGNED_EDGES;
    xs[i] = isEdge ? edge(i % SIGNED_EDGES) : randomValue();
    ys[i] = isEdge ? edge(i / SIGNED_EDGES) : randomValue();
  }

  int onHost = 0;
#define EVALUATE(type, results, call)                                                              \
  {                                                                                                \
    type x = xs[i], y = ys[i];                                                                     \
    int n = exponentFor(i);                                                                        \
    (results)[i] = call;                                                                           \
  }
#define RUN_ROW(name, arguments, bound, domain)                                                    \
  case name##Row:                                                                                  \
    EVALUATE(float, floats[row], name##f arguments)                                                \
    EVALUATE(double, doubles[row], name arguments)                                                 \
    break;
#pragma omp target teams distribute parallel for collapse(2) map(to : xs, ys)                      \
    map(from : floats, doubles) map(tofrom : onHost)
  for (int row = 0; row < ROWS; ++row)
    for (int i = 0; i < CASES; ++i) {
      switch (row) {
        FUNCTIONS(RUN_ROW)
      default:
        break;
      }
      if (omp_is_initial_device())
        onHost = 1;
    }

  int wrong = onHost;
  for (int i = 0; i < CASES; ++i)
    wrong |= checkCase(i, 1) | checkCase(i, 0);
  printf("%d functions %s\n", 2 * ROWS, wrong ? "differ" : "agree");
}
