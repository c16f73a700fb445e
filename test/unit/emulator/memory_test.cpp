#include "test/unit/emulator/machine.h"

#include <numeric>

namespace headroom::emulator {

static Outcome reportOf(const char *Processor, const char *Text) {
  Machine M(Processor, Text);
  M.run();
  return M.Report;
}

TEST(Memory, EveryPatternOfAddressesLoadsAndStoresAlike) {
  for (unsigned Stride : {0, 8, 12, 16})
    for (uint64_t Active : {~uint64_t{0}, uint64_t{0xf0f0'0000'ff00}}) {
      Machine M("gfx90a", R"(
        v_mul_lo_u32 v1, s10, v0
        global_load_dwordx2 v[10:11], v1, s[4:5] offset:4
        global_store_dwordx2 v1, v[10:11], s[4:5] offset:2000)");
      std::iota(M.Memory.Words.begin(), M.Memory.Words.end(), 0);
      M.s(10) = Stride;
      M.wave().setPair(sreg::Exec, Active);
      M.run();
      for (unsigned Lane = 0; Lane < 64; ++Lane) {
        unsigned Word = Lane * Stride / 4;
        bool Stored = hasLane(Active, Lane) || Stride == 0;
        EXPECT_EQ(M.v(11, Lane), hasLane(Active, Lane) ? Word + 2 : PoisonWord);
        EXPECT_EQ(M.Memory.Words[500 + Word], Stored ? Word + 1 : Word + 500);
      }
    }
}

// clang-format off
TEST(Memory, NarrowValuesAndPairs) {
  checkVectorExamples({
      {"gfx90a", "global_store_dword v1, v2, s[8:9]\nglobal_load_sbyte v10, v1, s[8:9] offset:1",
       {0, 0x8100, 0, 0, 0, 0, 0, 0xfffff000, 0x7000}, {0xffffff81}},
      {"gfx90a", "ds_write_b16_d16_hi v1, v2\nds_read_u8_d16_hi v10, v1", {6, 0x12340000},
       {0x0034beef}},
      {"gfx1100", "ds_store_2addr_b32 v1, v2, v3 offset1:3\nv_mov_b32 v10, v1\n"
                  "ds_load_2addr_b32 v[10:11], v10 offset0:3", {8, 5, 6}, {6, 5}},
      {"gfx1100", "scratch_store_b64 off, v[1:2], off offset:8\nscratch_load_b32 v10, v3, off\n"
                  "scratch_load_b32 v11, off, off", {0x44332211, 0x88776655, 10},
       {0x66554433, PoisonWord}},
  });
}
// clang-format on

TEST(Memory, OneFlatAccessCanReachAllThreeMemories) {
  Machine M("gfx942", "flat_store_dword v[2:3], v0\nflat_load_dword v10, "
                      "v[2:3]\nscratch_load_dword v11, off, off offset:8");
  const std::array<uint64_t, 3> Bases = {TestMemory::Base, uint64_t{SharedAperture} << 32,
                                         uint64_t{PrivateAperture} << 32};
  for (unsigned Lane = 0; Lane < 64; ++Lane) {
    uint64_t Address = Bases[Lane % 3] + (Lane % 3 == 2 ? 8 : 4 * Lane);
    M.v(2, Lane) = Address;
    M.v(3, Lane) = Address >> 32;
  }
  M.run();
  for (unsigned Lane = 0; Lane < 64; ++Lane) {
    EXPECT_EQ(M.v(10, Lane), Lane);
    EXPECT_EQ(M.Memory.Words[Lane], Lane % 3 == 0 ? Lane : 0);
    EXPECT_EQ(M.v(11, Lane), Lane % 3 == 2 ? Lane : PoisonWord);
  }
}

TEST(Memory, AtomicsTakeLanesInTurn) {
  Machine M("gfx90a", R"(
    v_mov_b32 v1, 0
    global_atomic_add v10, v1, v0, s[4:5] glc
    v_add_u32 v2, 1, v0
    v_mov_b32 v3, v0
    global_atomic_cmpswap v1, v[2:3], s[4:5] offset:4
    ds_cmpst_rtn_b32 v11, v1, v3, v2)");
  M.run();
  EXPECT_EQ(M.Memory.Words[0], 63U * 64 / 2);
  EXPECT_EQ(M.v(10, 5), 10U);
  EXPECT_EQ(M.Memory.Words[1], 64U);
  EXPECT_EQ(M.v(11, 63), 63U);
}

TEST(Memory, AtomicMaySpanTheEndIfItChangesNothingThere) {
  for (uint32_t Bit : {0x100, 0x20000}) {
    Machine M("gfx90a", "s_mov_b64 exec, 1\nv_mov_b32 v1, s1\nds_xor_rtn_b32 v10, v0, v1");
    M.wave().Lds = M.wave().Lds.first(2);
    M.s(1) = Bit;
    M.run();
    EXPECT_EQ(M.Report.Failure.has_value(), Bit > 0xffff);
    EXPECT_EQ(M.wave().Lds[1], std::byte(Bit >> 8));
  }
}

TEST(Memory, StorePastTheEndFaultsAtItsLane) {
  Outcome Report = reportOf(
      "gfx90a",
      "v_lshlrev_b32 v1, 3, v0\nv_add_u32 v1, 7600, v1\nglobal_store_dwordx2 v1, v[2:3], s[4:5]");
  ASSERT_TRUE(Report.Failure);
  EXPECT_EQ(Report.Failure->Kind, FaultKind::BadAddress);
  EXPECT_EQ(Report.Failure->Address, TestMemory::Base + TestMemory::Size);
  EXPECT_EQ(Report.Failure->WorkItem, 50U);
  EXPECT_EQ(Report.Failure->Instruction, "global_store_dwordx2 v1, v[2:3], s[4:5]");
}

TEST(Memory, LoadPastTheEndGivesPoisonWithinThePage) {
  Machine M("gfx90a", "s_load_dwordx2 s[10:11], s[4:5], 7996");
  M.Memory.Words.back() = 7;
  M.run();
  EXPECT_EQ(M.s(10), 7U);
  EXPECT_EQ(M.s(11), PoisonWord);
  EXPECT_TRUE(M.Report.PaddingLoad);
  EXPECT_FALSE(M.Report.Failure);
  EXPECT_TRUE(reportOf("gfx90a", "s_load_dwordx2 s[10:11], s[4:5], 8188").Failure);
}

TEST(Memory, OtherFaults) {
  const std::initializer_list<std::pair<const char *, FaultKind>> Cases = {
      {"v_mov_b32 v1, 256\nds_read_b32 v10, v1", FaultKind::LdsOutOfBounds},
      {"v_mov_b32 v1, 253\nds_write_b32 v1, v1", FaultKind::LdsOutOfBounds},
      {"v_mov_b32 v1, 2\nglobal_atomic_add v1, v1, s[4:5]", FaultKind::MisalignedAtomic},
      // The prologue has not set flat_scratch.
      {"s_mov_b32 s1, 0\nscratch_load_dword v10, off, s1", FaultKind::BadAddress},
  };
  for (auto [Text, Kind] : Cases) {
    Outcome Report = reportOf("gfx90a", Text);
    ASSERT_TRUE(Report.Failure) << Text;
    EXPECT_EQ(Report.Failure->Kind, Kind) << Text;
  }
}

} // namespace headroom::emulator
