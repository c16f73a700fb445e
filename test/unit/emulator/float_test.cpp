#include "test/unit/emulator/machine.h"

namespace headroom::emulator {

constexpr uint32_t QuietNaN = 0x7fc00000;
constexpr uint32_t SignallingNaN = 0x7f800001;
constexpr uint32_t MinusZero = 0x80000000;

// clang-format off
TEST(Float, OperandsAndModifiers) {
  checkVectorExamples({
      {"gfx90a", "v_sub_f32 v10, -|v1|, neg(2.0)", {bits(-3)}, {bits(-1)}},
      {"gfx90a", "v_add_f64 v[10:11], -|s[2:3]|, -0.5", {0, 0, high(2)}, {0, high(-2.5)}},
      {"gfx1100", "v_mul_f64 v[10:11], 0x40140000, v[1:2]", {0, high(2)}, {0, high(10)}},
      {"gfx90a", "v_mov_b32 v10, v1\nv_fmac_f32 v10, v1, v1", {bits(3)}, {bits(12)}},
      {"gfx1100", "v_fmamk_f32 v10, v1, 0x41200000, v2", {bits(3), bits(1)}, {bits(31)}},
      {"gfx90a", "v_mul_f16 v10, 0.15915494, v1", {0x3c00}, {0x3118}},
      {"gfx90a", "s_mov_b64 vcc, 0\nv_cndmask_b32 v10, -v1, v1, vcc", {bits(3)}, {bits(-3)}},
      {"gfx90a", "v_add_f32 v10, v1, v1 clamp", {bits(0.75)}, {bits(1)}},
      {"gfx90a", "v_max_f32 v10, v1, v1 clamp", {QuietNaN}, {0}},
  });
}

TEST(Float, PackedAndMixed) {
  checkVectorExamples({
      {"gfx90a", "v_pk_add_f16 v10, v1, 1.0 op_sel_hi:[1,0] neg_hi:[1,0]", {0x42004000},
       {0xc0004200}},
      {"gfx90a", "v_pk_mul_f32 v[10:11], v[2:3], v[2:3] op_sel:[0,1]", {0, bits(2), bits(3)},
       {bits(6), bits(9)}},
      {"gfx90a", "v_fma_mix_f32 v10, -v1, v2, v1 op_sel:[1,0,0] op_sel_hi:[1,0,1]",
       {0x42003c00, bits(2)}, {bits(-5)}},
      {"gfx900", "v_mad_mixhi_f16 v10, v1, v1, v1", {bits(1)}, {0x4000beef}},
      {"gfx906", "v_dot2_f32_f16 v10, v1, v1, 1.0", {0x42004000}, {bits(14)}},
  });
}

TEST(Float, Conversions) {
  checkVectorExamples({
      {"gfx90a", "v_cvt_i32_f32 v10, v1", {bits(3e10F)}, {0x7fffffff}},
      {"gfx90a", "v_cvt_i32_f32 v10, v1", {QuietNaN}, {0}},
      {"gfx90a", "v_cvt_u32_f32 v10, v1", {bits(-4)}, {0}},
      {"gfx90a", "v_cvt_u32_f64 v10, v[2:3]", {0, low(4e9 + 0.9), high(4e9 + 0.9)}, {4000000000}},
      {"gfx90a", "v_cvt_f32_u32 v10, v1", {0x80000081}, {0x4f000001}},
      {"gfx90a", "v_cvt_f16_f32 v10, v1", {bits(65520)}, {0x7c00}},
      {"gfx90a", "v_cvt_pkrtz_f16_f32 v10, v1, v2", {bits(65520), bits(-1.0009F)}, {0xbc007bff}},
      {"gfx90a", "v_cvt_f32_ubyte2 v10, v1", {0x11ff2233}, {bits(255)}},
  });
}

TEST(Float, PartsOfANumber) {
  checkVectorExamples({
      {"gfx90a", "v_frexp_mant_f32 v10, v1\nv_frexp_exp_i32_f32 v11, v1", {3}, {bits(0.75), -147U}},
      {"gfx90a", "v_frexp_mant_f32 v10, v1\nv_frexp_exp_i32_f32 v11, v1", {0}, {0, 0}},
      {"gfx90a", "v_ldexp_f32 v10, v1, v2", {bits(0x1.8p127F), -276U}, {2}},
      {"gfx90a", "v_ldexp_f32 v10, v1, v2", {1, 276}, {bits(0x1p127F)}},
      {"gfx90a", "v_fract_f32 v10, v1", {bits(-1e-20F)}, {0x3f7fffff}},
      {"gfx90a", "v_rndne_f32 v10, v1", {bits(2.5)}, {bits(2)}},
      {"gfx90a", "v_sin_f32 v10, 0.5\nv_cos_f32 v11, 0.5", {}, {0, bits(-1)}},
      {"gfx90a", "v_trig_preop_f64 v[10:11], 1.0, 0", {}, {0x6dc9c882, 0x3fe45f30}},
  });
}

TEST(Float, MinimumAndMaximumFollowTheIeeeMode) {
  checkVectorExamples({
      {"gfx90a", "v_min_f32 v10, v1, v2\nv_max_f32 v11, v2, v1", {0, MinusZero}, {MinusZero, 0}},
      {"gfx90a", "v_min_f32 v10, v1, v2\nv_max_f32 v11, v2, v1", {QuietNaN, 5}, {5, 5}},
      {"gfx90a", "v_min_f32 v10, v1, v2", {5, SignallingNaN}, {SignallingNaN | QuietNaN}},
      {"gfx90a", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 0\nv_min_f32 v10, v1, v2",
       {5, SignallingNaN}, {5}},
      {"gfx90a", "v_med3_f32 v10, v1, v2, v3", {bits(1), bits(3), bits(2)}, {bits(2)}},
  });
}

TEST(Float, DenormalsFollowTheMode) {
  checkVectorExamples({
      {"gfx1100", "v_add_f32 v10, v1, v1", {0x400000}, {0x800000}},
      {"gfx1100", "s_denorm_mode 14\nv_add_f32 v10, v1, v1\nv_mul_f32 v11, 0.5, v2",
       {0x400000, 0x800000}, {0, 0x400000}},
      {"gfx1100", "s_denorm_mode 13\nv_add_f32 v10, v1, v1\nv_mul_f32 v11, -0.5, v2",
       {0x400000, 0x800000}, {0x800000, MinusZero}},
      {"gfx1100", "s_denorm_mode 12\nv_add_f64 v[10:11], s[2:3], s[2:3]", {0, 1, 0}, {2, 0}},
      {"gfx1100", "s_denorm_mode 3\nv_add_f64 v[10:11], s[2:3], s[2:3]", {0, 1, 0}, {0, 0}},
      {"gfx90a", "v_mad_f32 v10, v1, 1.0, v1\nv_rcp_f32 v11, v1", {0x400000}, {0, 0x7f800000}},
  });
}

TEST(Float, ScaleAppliesOnlyWithoutIeeeModeAndDenormals) {
  checkVectorExamples({
      {"gfx90a", "v_add_f32 v10, v1, v1 mul:4", {bits(1)}, {bits(2)}},
      {"gfx90a", "s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0\nv_add_f32 v10, v1, v1 mul:4", {bits(1)},
       {bits(8)}},
  });
}
// clang-format on

TEST(Float, EachValueIsInOneClass) {
  const std::array<uint32_t, 10> Members = {SignallingNaN, QuietNaN,  0xff800000, bits(-1),
                                            0x80000001,    MinusZero, 0,          1,
                                            bits(1),       0x7f800000};
  for (unsigned Class = 0; Class < Members.size(); ++Class) {
    Machine M("gfx1100", "v_lshlrev_b32 v2, v0, 1\nv_cmp_class_f32 s10, s1, v2");
    M.s(1) = Members[Class];
    M.run();
    EXPECT_EQ(M.s(10), 1U << Class);
  }
}

} // namespace headroom::emulator
