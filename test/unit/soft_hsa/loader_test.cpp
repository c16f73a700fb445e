#include "test/unit/soft_hsa/harness.h"

#include <random>

namespace headroom::test {
namespace {

TEST(Loader, RelocatesEveryCodeObjectVersion) {
  Harness Gpu;
  for (const char *Variant : {"gfx90a-v4", "gfx90a", "gfx90a-v6"}) {
    SCOPED_TRACE(Variant);
    Gpu.load(Variant);
    auto *Answer = Gpu.symbolInfo<int64_t *>("answer", HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS);
    EXPECT_EQ(Gpu.readBack(Answer), 42);
    EXPECT_GT(argument(Answer), argument(Gpu.device(1)));
    int64_t *Result = Gpu.shared(1);
    int64_t Changed = 43;
    EXPECT_HSA(Gpu.Hsa.hsa_memory_copy(Answer, &Changed, sizeof(Changed)));
    ASSERT_TRUE(Gpu.run(Gpu.dispatch("read_answer", {argument(Result)})));
    EXPECT_EQ(*Result, 43);

    constexpr auto Dynamic = HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK;
    EXPECT_TRUE(Gpu.symbolInfo<bool>("recurse.kd", Dynamic));
    EXPECT_FALSE(Gpu.symbolInfo<bool>("store.kd", Dynamic));
  }
}

TEST(Loader, RefusesWithRocrsStatuses) {
  constexpr size_t AbiVersionOffset = 8;
  constexpr size_t MachineOffset = 48;
  Harness Gpu;
  auto LoadWith = [&](size_t Offset, char Value) {
    std::string Bytes = Harness::codeObject("gfx90a");
    Bytes[Offset] = Value;
    return Gpu.loadBytes(Bytes);
  };
  EXPECT_EQ(Gpu.loadBytes("no code object"), HSA_STATUS_ERROR_INVALID_CODE_OBJECT);
  EXPECT_EQ(LoadWith(AbiVersionOffset, 9), HSA_STATUS_ERROR_INVALID_CODE_OBJECT);
  EXPECT_EQ(LoadWith(MachineOffset, 0x7f), HSA_STATUS_ERROR_INVALID_ISA_NAME);
  for (const char *Variant : {"gfx1012", "gfx90a-xnack"})
    EXPECT_EQ(Gpu.loadBytes(Harness::codeObject(Variant)), HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS);

  Gpu.load();
  EXPECT_EQ(Gpu.Hsa.hsa_executable_freeze(Gpu.Executable, nullptr),
            HSA_STATUS_ERROR_FROZEN_EXECUTABLE);
  hsa_executable_symbol_t Symbol{};
  for (const char *Name : {"store", "sum_down", ""})
    EXPECT_EQ(
        Gpu.Hsa.hsa_executable_get_symbol_by_name(Gpu.Executable, Name, &Gpu.gpu().Agent, &Symbol),
        HSA_STATUS_ERROR_INVALID_SYMBOL_NAME);
}

TEST(Loader, ADestroyedExecutableTakesItsKernelsAndMemory) {
  Harness Gpu;
  Gpu.load();
  auto Packet = Gpu.dispatch("trap", {});
  EXPECT_HSA(Gpu.Hsa.hsa_executable_destroy(Gpu.Executable));
  EXPECT_EQ(cantFail(hsa::freeMemory(Gpu.Hsa, Gpu.gpu())), Gpu.gpu().MemoryBytes);
  EXPECT_FALSE(Gpu.run(Packet));
  EXPECT_EQ(Gpu.events().QueueError, HSA_STATUS_ERROR_INVALID_CODE_OBJECT);
}

TEST(Loader, SurvivesCorruptImages) {
  Harness Gpu;
  const std::string Sound = Harness::codeObject("gfx90a");
  std::mt19937 Random(11);
  int Refused = 0;
  for (int Round = 0; Round < 300; ++Round) {
    std::string Bytes = Sound;
    for (int Change = 0; Change < 8; ++Change)
      Bytes[Random() % Bytes.size()] = static_cast<char>(Random());
    Refused += Gpu.loadBytes(Bytes) != HSA_STATUS_SUCCESS;
    EXPECT_HSA(Gpu.Hsa.hsa_executable_destroy(Gpu.Executable));
  }
  EXPECT_GT(Refused, 0);
  EXPECT_EQ(cantFail(hsa::freeMemory(Gpu.Hsa, Gpu.gpu())), Gpu.gpu().MemoryBytes);
}

} // namespace
} // namespace headroom::test
