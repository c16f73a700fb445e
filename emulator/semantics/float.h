// Vector arithmetic on floats. Where hardware approximates, as in rcp or sin, these round exactly.
#pragma once

#include "emulator/semantics/division.h"
#include "emulator/semantics/integer_math.h"
#include "emulator/semantics/row.h"

#include <cmath>
#include <numbers>

namespace headroom::emulator {

template <typename F> F multiply(F A, F B) { return A * B; }
template <typename F> F roundDown(F A) { return __builtin_elementwise_floor(A); }
template <typename F> F roundUp(F A) { return __builtin_elementwise_ceil(A); }
template <typename F> F roundToZero(F A) { return __builtin_elementwise_trunc(A); }
template <typename F> F roundToEven(F A) { return __builtin_elementwise_roundeven(A); }

template <typename F> F fraction(F A) {
  F BelowOne = fromBits<F>(toBits(F{1}) - 1);
  F Rest = A - roundDown(A);
  return Rest > BelowOne ? BelowOne : Rest;
}

/// Rounds the product, and has no denormals.
template <typename F> F multiplyThenAdd(F A, F B, F C) {
  return flushed<F>(flushed<F>(flushed(A) * flushed(B)) + flushed(C));
}

/// frexp's two results. Zero, infinity and NaN keep their value, with an exponent of 0.
template <typename F> std::pair<F, I32> splitExponent(F A) {
  constexpr int Lift = Format<F>::MantissaBits + 1;
  F Normal = isTiny(A) ? static_cast<F>(A * powerOfTwo<F>(Lift)) : A;
  I32 Exponent = exponentField(Normal) - (Format<F>::Bias - 1) - (isTiny(A) ? Lift : 0);
  F Mantissa = fromBits<F>((toBits(Normal) & ~Format<F>::Infinity) | toBits(F{0.5}));
  bool IsOrdinary = isFinite(A) & (A != 0);
  return {IsOrdinary ? Mantissa : A, IsOrdinary ? Exponent : 0};
}
template <typename F> F mantissaOf(F A) { return splitExponent(A).first; }

/// The f32 forms of the approximating instructions have no denormals.
template <typename F, F64 Function(F64)> F approximation(F A) {
  if constexpr (sizeof(F) == 4)
    return flushed<F>(Function(flushed(A)));
  else
    return static_cast<F>(Function(A));
}
inline F64 reciprocal(F64 A) { return 1 / A; }
inline F64 squareRoot(F64 A) { return std::sqrt(A); }
inline F64 reciprocalRoot(F64 A) { return 1 / std::sqrt(A); }
inline F64 twoToThe(F64 A) { return std::exp2(A); }
/// The sign of the C library's NaN depends on its release.
inline F64 logarithm(F64 A) {
  return A < 0 ? -std::numeric_limits<F64>::quiet_NaN() : std::log2(A);
}

/// Angles are in whole turns. Folding into a quarter turn first makes the zeros exact.
inline F64 sineOfTurns(F64 A) {
  // The signs of this NaN and of the zero below are those of the manuals' examples.
  if (isInfinite(A))
    return -std::numeric_limits<F64>::quiet_NaN();
  F64 Turns = std::remainder(A, 1);
  if (Turns == 0 && A != 0)
    return 0;
  return std::sin(2 * std::numbers::pi *
                  (std::abs(Turns) > 0.25 ? std::copysign(0.5, Turns) - Turns : Turns));
}
inline F64 cosineOfTurns(F64 A) {
  return sineOfTurns(isFinite(A) ? 0.25 - std::abs(std::remainder(A, 1)) : A);
}

/// 53 bits of 2/pi, those that matter to the argument reduction of an angle of this size.
inline F64 segmentOfTwoOverPi(F64 Angle, U32 Segment) {
  static constexpr U64 Digits[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
  auto WordAt = [](size_t Index) { return Index < std::size(Digits) ? Digits[Index] : 0; };
  int Exponent = exponentField(Angle);
  int Skipped = Segment % 32 * 53 + std::max(Exponent - 1077, 0);
  auto Both = static_cast<unsigned __int128>(WordAt(Skipped / 64)) << 64 | WordAt(Skipped / 64 + 1);
  auto Bits = static_cast<U64>(Both << Skipped % 64 >> (128 - 53));
  return std::ldexp(static_cast<F64>(Bits), (Exponent >= 1968 ? 128 : 0) - 53 - Skipped);
}

// Every division and square root takes these steps, which nearly always have nothing to do.
template <typename F>
inline constexpr auto ScaleForDivision = withShortcut(
    Fn<scaleForDivision<F>>,
    [](F, F Denominator, F Numerator) { return areModerate(Denominator, Numerator); },
    [](F Value, F, F) { return Value; });

template <typename F>
inline constexpr auto FinishDivision = withShortcut(
    Fn<finishDivision<F>>, [](BitsOf<F>, BitsOf<F>, BitsOf<F>, bool Scaled) { return !Scaled; },
    [](BitsOf<F> A, BitsOf<F> B, BitsOf<F> C, bool) {
      return fusedMultiplyAdd(fromBits<F>(A), fromBits<F>(B), fromBits<F>(C));
    });

template <typename F>
inline constexpr auto FixUpDivision = withShortcut(
    Fn<fixUpDivision<F>>,
    [](F Quotient, F Denominator, F Numerator) {
      return areModerate(Quotient, Denominator, Numerator);
    },
    [](F Quotient, F Denominator, F Numerator) {
      return __builtin_elementwise_copysign(Quotient,
                                            fromBits<F>(toBits(Denominator) ^ toBits(Numerator)));
    });

template <typename F>
inline constexpr auto LoadExponent = withShortcut(
    Fn<loadExponent<F>>,
    [](F, I32 Exponent) {
      return static_cast<U32>(Exponent) + Format<F>::Bias - 1 < 2 * Format<F>::Bias;
    },
    [](F A, I32 Exponent) { return A * powerOfTwo<F>(Exponent); });

// clang-format off
template <typename F> void addForEverySize(auto &T, const std::string &Type) {
  T.add("v_add_" + Type, vector(Fn<add<F>>));
  T.add("v_mul_" + Type, vector(Fn<multiply<F>>));
  for (const char *Name : {"v_fma_", "v_fmac_"})
    T.add(Name + Type, vector(Fn<fusedMultiplyAdd<F>>));
  T.add("v_min_" + Type, vector(Fn<minimum<F>>));
  T.add("v_max_" + Type, vector(Fn<maximum<F>>));
  T.add("v_floor_" + Type, vector(Fn<roundDown<F>>));
  T.add("v_ceil_" + Type, vector(Fn<roundUp<F>>));
  T.add("v_trunc_" + Type, vector(Fn<roundToZero<F>>));
  T.add("v_rndne_" + Type, vector(Fn<roundToEven<F>>));
  T.add("v_fract_" + Type, vector(Fn<fraction<F>>));
  T.add("v_frexp_mant_" + Type, vector(Fn<mantissaOf<F>>));
  T.add("v_rcp_" + Type, vector(Fn<approximation<F, reciprocal>>));
  T.add("v_rsq_" + Type, vector(Fn<approximation<F, reciprocalRoot>>));
  T.add("v_sqrt_" + Type, vector(Fn<approximation<F, squareRoot>>));
  T.add("v_div_fixup_" + Type, vector(FixUpDivision<F>));
}

template <typename F> void addForF16AndF32(auto &T, const std::string &Type) {
  T.add("v_sub_" + Type, vector(Fn<subtract<F>>));
  T.add("v_subrev_" + Type, vector(Fn<subtractReversed<F>>));
  for (const char *Name : {"v_fmaak_", "v_fmamk_"})
    T.add(Name + Type, vector(Fn<fusedMultiplyAdd<F>>));
  for (const char *Name : {"v_mad_", "v_mac_", "v_madak_", "v_madmk_"})
    T.add(Name + Type, vector(Fn<multiplyThenAdd<F>>));
  T.add("v_min3_" + Type, vector(Fn<extremeOf3<F, false, false>>));
  T.add("v_max3_" + Type, vector(Fn<extremeOf3<F, true, true>>));
  T.add("v_minmax_" + Type, vector(Fn<extremeOf3<F, false, true>>));
  T.add("v_maxmin_" + Type, vector(Fn<extremeOf3<F, true, false>>));
  T.add("v_med3_" + Type, vector(Fn<median<F>>));
  T.add("v_exp_" + Type, vector(Fn<approximation<F, twoToThe>>));
  T.add("v_log_" + Type, vector(Fn<approximation<F, logarithm>>));
  T.add("v_sin_" + Type, vector([](F A) { return static_cast<F>(sineOfTurns(A)); }));
  T.add("v_cos_" + Type, vector([](F A) { return static_cast<F>(cosineOfTurns(A)); }));
}

template <typename F> void addForF32AndF64(auto &T, const std::string &Type) {
  T.add("v_ldexp_" + Type, vector(LoadExponent<F>));
  T.add("v_frexp_exp_i32_" + Type, vector([](F A) { return splitExponent(A).second; }));
  T.add("v_div_scale_" + Type, vector(ScaleForDivision<F>));
  T.add("v_div_fmas_" + Type, vector(FinishDivision<F>));
}

void addFloatOperations(auto &T) {
  addForEverySize<F16>(T, "f16");
  addForEverySize<F32>(T, "f32");
  addForEverySize<F64>(T, "f64");
  addForF16AndF32<F16>(T, "f16");
  addForF16AndF32<F32>(T, "f32");
  addForF32AndF64<F32>(T, "f32");
  addForF32AndF64<F64>(T, "f64");

  T.add("v_fma_legacy_f16", vector(Fn<fusedMultiplyAdd<F16>>));
  T.add("v_mad_legacy_f16", vector(Fn<multiplyThenAdd<F16>>));
  T.add("v_div_fixup_legacy_f16", vector(FixUpDivision<F16>));
  T.add("v_rcp_iflag_f32", vector(Fn<approximation<F32, reciprocal>>));
  T.add("v_ldexp_f16", vector([](F16 A, I16 By) -> F16 { return loadExponent<F32>(A, By); }));
  T.add("v_frexp_exp_i16_f16", vector([](F16 A) -> I16 { return splitExponent(A).second; }));
  T.add("v_trig_preop_f64", vector(Fn<segmentOfTwoOverPi>));
  T.add("v_mul_legacy_f32 v_mul_dx9_zero_f32", vector(Fn<multiplyWithAbsorbingZero>));
  T.add("v_fma_legacy_f32 v_fmac_legacy_f32 v_fma_dx9_zero_f32 v_fmac_dx9_zero_f32",
        vector([](F32 A, F32 B, F32 C) { return A == 0 || B == 0 ? C : std::fma(A, B, C); }));
  T.add("v_mad_legacy_f32 v_mac_legacy_f32", vector([](F32 A, F32 B, F32 C) {
          return flushed(flushed(multiplyWithAbsorbingZero(flushed(A), flushed(B))) + flushed(C));
        }));
}
// clang-format on

} // namespace headroom::emulator
