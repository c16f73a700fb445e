#include "code_object/region_name.h"

#include <gtest/gtest.h>

namespace headroom {

static std::string regionOf(llvm::StringRef Kernel) {
  std::optional<RegionName> Region = parseRegionName(Kernel);
  return Region ? Region->Function + ":" + std::to_string(Region->Line) : "none";
}

TEST(RegionName, GivesFunctionAndLine) {
  EXPECT_EQ(regionOf("__omp_offloading_fe00_a746d3_main_l11"), "main:11");
  EXPECT_EQ(regionOf("__omp_offloading_1_2__ZN4mesh5solveEi_l7"), "mesh::solve(int):7");
  EXPECT_EQ(regionOf("__omp_offloading_1_2_norm_l2_l30_1"), "norm_l2:30");
  EXPECT_EQ(regionOf("__omp_offloading_1_2_do_loop_l5_debug___omp_outlined"), "do_loop:5");
}

TEST(RegionName, IsAbsentFromOtherNames) {
  EXPECT_EQ(regionOf("amdgcn.device.init"), "none");
  EXPECT_EQ(regionOf("__omp_offloading_1_2_do_loop"), "none");
}

} // namespace headroom
