// AMD's barrier on a signal's value, which HIP's events use.
#include "test/unit/hsa_client/harness.h"

namespace headroom::test {
namespace {

TEST(ValueBarrier, HoldsBackTheQueueUntilTheMaskedValueMeetsItsCondition) {
  Harness Gpu;
  Gpu.load();
  hsa_amd_barrier_value_packet_t Barrier{};
  Barrier.header.AmdFormat = HSA_AMD_PACKET_TYPE_BARRIER_VALUE;
  Barrier.signal = Gpu.signal(0);
  Barrier.value = 0x50;
  Barrier.mask = 0xf0;
  Barrier.cond = HSA_SIGNAL_CONDITION_EQ;
  Gpu.submit(Barrier);
  hsa_signal_t Behind = Gpu.submit(Gpu.dispatch("nothing", {}));

  Gpu.Hsa.hsa_signal_store_screlease(Barrier.signal, 0x65);
  EXPECT_TRUE(Gpu.staysPending(Behind));
  Gpu.Hsa.hsa_signal_store_screlease(Barrier.signal, 0x157);
  EXPECT_TRUE(Gpu.completes(Behind));
}

} // namespace
} // namespace headroom::test
