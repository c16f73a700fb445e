#include "plugin/rules/dispatch.h"

#include <gmock/gmock.h>

namespace headroom::plugin {
namespace {

constexpr DeviceLimits DispatchLimits{104, 1024, UINT32_MAX, 65536};

std::string refusalOf(const DispatchSizes &Sizes) {
  return toString(buildDispatch(Sizes, DispatchLimits).takeError());
}

TEST(Dispatch, PacketAndImplicitArgumentsAgree) {
  auto [Packet, Implicit] =
      llvm::cantFail(buildDispatch({768, 256, 100, 28, 4096}, DispatchLimits));
  EXPECT_EQ(Packet.setup, 1);
  EXPECT_EQ(Packet.grid_size_x, 768U);
  EXPECT_EQ(Packet.workgroup_size_x, 256);
  EXPECT_EQ(Packet.group_segment_size, 128U);
  EXPECT_EQ(Packet.private_segment_size, 4096U);
  EXPECT_THAT(Implicit.Workgroups, testing::ElementsAre(3, 1, 1));
  EXPECT_THAT(Implicit.WorkgroupSize, testing::ElementsAre(256, 1, 1));
  EXPECT_EQ(Implicit.DynamicLdsBytes, 28U);
  EXPECT_EQ(offsetof(omp::ImplicitArguments, Dimensions), 64U);
  EXPECT_EQ(offsetof(omp::ImplicitArguments, DynamicLdsBytes), 120U);
}

TEST(Dispatch, AcceptsEachLimitItself) {
  EXPECT_EQ(refusalOf({UINT32_MAX, 255}), "");
  EXPECT_EQ(refusalOf({1024, 1024, 65000, 536}), "");
}

TEST(Dispatch, RefusesWithTheNumbers) {
  using testing::HasSubstr;
  EXPECT_THAT(refusalOf({0, 64}), HasSubstr("empty"));
  EXPECT_THAT(refusalOf({64, 0}), HasSubstr("empty"));
  EXPECT_THAT(refusalOf({100, 64}), HasSubstr("not uniform: 100 work-items"));
  EXPECT_THAT(refusalOf({1025, 1025}), HasSubstr("1025 threads is over the limit of 1024"));
  EXPECT_THAT(refusalOf({uint64_t{1} << 32, 256}), HasSubstr("4294967296 work-items"));
  EXPECT_THAT(refusalOf({64, 64, 65000, 537}), HasSubstr("65000 fixed + 537 dynamic"));
  EXPECT_THAT(refusalOf({64, 64, 8, UINT64_MAX}), HasSubstr("LDS"));
}

} // namespace
} // namespace headroom::plugin
