// What every generated program includes. The same function runs for each item on the device and on
// the host, and the two must agree in every bit.
#pragma once

#include <omp.h>
#include <stdint.h>
#include <stdio.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef unsigned __int128 u128;
typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef __int128 i128;
typedef _Float16 f16;
typedef float f32;
typedef double f64;
typedef u8 u8x4 __attribute__((ext_vector_type(4)));
typedef u16 u16x2 __attribute__((ext_vector_type(2)));
typedef f16 f16x2 __attribute__((ext_vector_type(2)));
typedef f32 f32x2 __attribute__((ext_vector_type(2)));

// The last wave is partial.
enum { ITEMS = 200, INPUTS = 64, COUNTERS = 8 };

/// Only one commutative atomic is applied to each counter, so that their order does not matter.
typedef struct {
  u64 inputs[INPUTS];
  u64 counters64[COUNTERS];
  u32 counters32[COUNTERS];
  u16 counters16[COUNTERS];
  u8 counters8[COUNTERS];
} Shared;

#pragma omp begin declare target
static u64 mix(u64 hash, u128 value) {
  hash = (hash ^ (u64)value) * 0x9e3779b97f4a7c15U + (u64)(value >> 64);
  return hash ^ hash >> 29;
}

// C does not say which NaN an operation gives, so every NaN is taken for the same one.
#define FLOAT_HELPERS(F, U)                                                                        \
  static F F##FromBits(U bits) {                                                                   \
    F value = __builtin_bit_cast(F, bits);                                                         \
    return value == value ? value : (F)__builtin_nanf("");                                         \
  }                                                                                                \
  static U F##Bits(F value) { return value == value ? __builtin_bit_cast(U, value) : 1; }
FLOAT_HELPERS(f16, u16)
FLOAT_HELPERS(f32, u32)
FLOAT_HELPERS(f64, u64)

/// The generated part. Uniform is the same for all items, and so stays in scalar registers.
static u64 work(Shared *shared, u64 item, u64 uniform);
#pragma omp end declare target

static int compareWithHost(u64 seed) {
  static Shared host, device;
  for (int i = 0; i < INPUTS; ++i)
    host.inputs[i] = mix(mix(seed, i), i) >> (i % 4 == 0 ? i : 0);
  device = host;

  u64 results[ITEMS], uniform = mix(seed, seed);
  int onHost = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(128)                    \
    map(tofrom : device, onHost) map(from : results)
  for (int item = 0; item < ITEMS; ++item) {
    results[item] = work(&device, item, uniform);
    if (item == 0)
      onHost = omp_is_initial_device();
  }

  if (onHost)
    return puts("wrong: ran on the host"), 1;
  for (int item = 0; item < ITEMS; ++item)
    if (results[item] != work(&host, item, uniform))
      return printf("wrong: item %d differs\n", item), 1;
  if (__builtin_memcmp(&host, &device, sizeof(Shared)) != 0)
    return puts("wrong: the atomics differ"), 1;
  return puts("same"), 0;
}
