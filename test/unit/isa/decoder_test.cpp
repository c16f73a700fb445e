#include "isa/decoder.h"
#include "isa/printer.h"
#include "isa/verifier.h"
#include "test/unit/isa/assembler.h"

#include <gtest/gtest.h>

namespace headroom::isa {
namespace {

Instruction decodeText(llvm::StringRef Target, llvm::StringRef Text) {
  unsigned WaveSize = findProcessor(Target)->waveSize();
  return Decoder(Target, WaveSize).decode(assemble(Target, WaveSize, Text)).value();
}

struct Described {
  const char *Target;
  const char *Text;
  const char *Effects;
};

TEST(Decoder, DeclaresEffects) {
  // clang-format off
  const Described Cases[] = {
      {"gfx90a", "v_addc_co_u32_e32 v1, vcc, v2, v3, vcc", "reads v2 v3 vcc exec; writes v1 vcc"},
      {"gfx1100", "v_cmpx_lt_u32_e32 v1, v2", "reads v1 v2 exec_lo; writes exec_lo"},
      {"gfx1100", "v_mov_b16_e32 v1.h, v2.l", "reads v2 exec_lo v1; writes v1"},
      {"gfx90a", "s_and_saveexec_b64 s[0:1], vcc", "reads vcc exec; writes s[0:1] exec src_scc"},
      {"gfx90a", "global_load_dwordx2 v[0:1], v2, s[4:5] glc",
       "reads s[4:5] v2 exec; writes v[0:1]; loads global, device scope; raises loads"},
      {"gfx942", "global_store_dword v[0:1], v2, off sc0 sc1",
       "reads v[0:1] v2 exec; stores global, system scope; raises loads"},
      {"gfx1030", "global_atomic_add v[0:1], v2, off",
       "reads v[0:1] v2 exec_lo; updates global, device scope; raises stores"},
      {"gfx1200", "global_load_b32 v0, v[2:3], off scope:SCOPE_SYS",
       "reads v[2:3] exec_lo; writes v0; loads global, system scope; raises loads"},
      {"gfx1200", "s_load_b32 s0, s[2:3], 0x10",
       "reads s[2:3]; writes s0; loads global, wave scope; raises scalar"},
      {"gfx942", "buffer_wbl2 sc1", "reads exec; writes back, device scope; raises loads"},
      {"gfx1200", "global_inv scope:SCOPE_SE", "reads exec_lo; invalidates, workgroup scope; raises loads"},
      {"gfx90a", "s_waitcnt vmcnt(17) lgkmcnt(0)", "waits for loads <= 17; waits for shared <= 0"},
      {"gfx90a", "ds_gws_barrier v2 gds", "reads v2 m0 exec; raises shared"},
      {"gfx1100", "s_waitcnt vmcnt(2)", "waits for loads <= 2"},
      {"gfx1030", "s_waitcnt_vscnt null, 0x1", "waits for stores <= 1"},
      {"gfx1200", "s_wait_storecnt_dscnt 0x203", "waits for stores <= 2; waits for shared <= 3"},
  };
  // clang-format on
  for (const Described &Case : Cases)
    EXPECT_EQ(printEffects(decodeText(Case.Target, Case.Text)), Case.Effects) << Case.Text;
}

TEST(Decoder, TypesTerminators) {
  using enum Terminator::Kind;
  EXPECT_EQ(decodeText("gfx90a", "s_cbranch_execnz 65533").Ends,
            Terminator(Branch, File::Exec, false, -12));
  EXPECT_EQ(decodeText("gfx1100", "s_call_b64 s[30:31], 5").Ends.value().Distance, 20);
  EXPECT_FALSE(decodeText("gfx1200", "s_setpc_b64 s[30:31]").Ends.value().mayFallThrough());
  EXPECT_FALSE(decodeText("gfx90a", "s_barrier").Ends);
}

TEST(Decoder, GivesVariantsOneOperation) {
  Instruction Pair =
      decodeText("gfx1100", "v_dual_mul_f32 v0, v1, v2 :: v_dual_add_f32 v3, v4, v5");
  EXPECT_EQ(Pair.Partner.value().Operation, idOf("v_add_f32"));
  EXPECT_EQ(decodeText("gfx90a", "v_pk_add_f32 v[0:1], v[2:3], v[4:5]").Operation,
            idOf("v_add_f32"));
  EXPECT_EQ(decodeText("gfx1150", "s_add_f32 s0, s1, s2").Operation, idOf("v_add_f32"));
  EXPECT_EQ(decodeText("gfx1100", "ds_add_rtn_u32 v0, v1, v2").Operation, idOf("*_add_u32"));
}

TEST(Decoder, GivesAnInlineRealItsOperandsFormat) {
  const std::tuple<const char *, const char *, uint64_t> Cases[] = {
      {"gfx90a", "v_add_f16 v0, 2.0, v1", 0x4000},
      {"gfx90a", "v_add_f32 v0, 2.0, v1", 0x40000000},
      {"gfx90a", "v_add_f64 v[0:1], 2.0, v[2:3]", 0x40000000'00000000},
      {"gfx90a", "v_dot2_f32_f16 v0, 1.0, v1, v2", 0x3c00},
      {"gfx1100", "v_dot2_f32_bf16 v0, 1.0, v1, v2", 0x3f80},
      {"gfx90a", "v_cmp_class_f16 vcc, 1.0, v1", 0x3c00},
      {"gfx90a", "v_cmp_class_f64 vcc, 0x7ff00000, v1", 0x7ff00000'00000000},
      {"gfx90a", "v_rcp_f64 v[0:1], 0.15915494309189532", 0x3fc45f30'6dc9c882},
      {"gfx90a", "s_mov_b64 s[0:1], -4.0", 0xc0100000'00000000},
  };
  for (auto [Target, Text, Bits] : Cases)
    EXPECT_EQ(decodeText(Target, Text).Operands[1].Bits, Bits) << Text;
}

TEST(Decoder, MarksWhatLlvmDrops) {
  // s_mov_b64 s[0:1], s[3:4]: LLVM reads the misaligned pair as s[2:3].
  const uint8_t Misaligned[] = {0x03, 0x01, 0x80, 0xbe};
  EXPECT_FALSE(Decoder("gfx90a", 64).decode(Misaligned).value().IsWhole);
  EXPECT_FALSE(decodeText("gfx90a", "s_mov_b32 s0, xnack_mask_lo").IsWhole);
}

TEST(Decoder, PassesOverFieldsThatGfx11DoesNotRead) {
  const std::pair<const char *, unsigned> Cases[] = {
      {"global_load_b32 v3, v0, s[2:3]", 41},
      {"ds_add_u32 v10, v1", 57},
      {"s_gl1_inv", 63},
      {"v_dual_mov_b32 v2, v0 :: v_dual_add_nc_u32 v1, v1, v1", 10}};
  for (auto [Text, Bit] : Cases) {
    std::vector<uint8_t> Bytes = assemble("gfx1100", 32, Text);
    Bytes[Bit / 8] ^= 1 << Bit % 8;
    EXPECT_TRUE(Decoder("gfx1100", 32).decode(Bytes) == decodeText("gfx1100", Text)) << Text;
  }
}

TEST(Decoder, TakesTheWriteBackOfASystemFenceOnGfx90a) {
  // From clang, which sets two bits that the assembler has no words for.
  const uint8_t Compiled[] = {0x00, 0xc0, 0xa0, 0xe0, 0x00, 0x00, 0x00, 0x00};
  Instruction Decoded = Decoder("gfx90a", 64).decode(Compiled).value();
  EXPECT_TRUE(Decoded.IsWhole);
  EXPECT_TRUE(Decoded == decodeText("gfx90a", "buffer_wbl2"));
  EXPECT_TRUE(Decoder("gfx942", 64).decode(Compiled) ==
              decodeText("gfx942", "buffer_wbl2 sc0 sc1"));
}

TEST(Decoder, TakesALaneReadIntoM0) {
  // From clang 19, for the interrupt of HIP's printf.
  for (auto [Target, M0] : {std::pair{"gfx90a", 124}, {"gfx942", 124}, {"gfx1100", 125}}) {
    const uint8_t Compiled[] = {0x00, 0x05, static_cast<uint8_t>(M0 << 1), 0x7e};
    Decoder Reader(Target, findProcessor(Target)->waveSize());
    EXPECT_TRUE(Reader.decode(Compiled).value().IsWhole) << Target;
    EXPECT_EQ(Reader.textOf(Compiled), "v_readfirstlane_b32 m0, v0");
  }
}

TEST(Decoder, TakesNoInstructionThatIsCutOff) {
  std::vector<uint8_t> Bytes = assemble("gfx1100", 32, "v_add_f32_e64 v0, 0x12345, v1");
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(Decoder("gfx1100", 32).decode(llvm::ArrayRef(Bytes).take_front(Size)));
}

TEST(Verifier, SeesARegisterWithoutAnEffect) {
  Instruction Move = decodeText("gfx90a", "v_mov_b32 v0, v1");
  EXPECT_EQ(verify(Move), "");
  Move.Does.Writes.clear();
  EXPECT_EQ(verify(Move), "v0 is neither read nor written");
}

} // namespace
} // namespace headroom::isa
