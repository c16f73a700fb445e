#include "code_object/target_id.h"

#include <gmock/gmock.h>

using namespace llvm;
using testing::HasSubstr;

namespace headroom {

static TargetId parsedId(StringRef Text) { return cantFail(TargetId::parse(Text)); }

TEST(TargetId, ReadsElfFlags) {
  EXPECT_EQ(TargetId::fromElfFlags(0x53f), parsedId("gfx90a"));
  EXPECT_EQ(TargetId::fromElfFlags(0xe3f).str(), "gfx90a:sramecc+:xnack-");
  EXPECT_EQ(TargetId::fromElfFlags(0x4e).str(), "gfx1201");
  EXPECT_EQ(TargetId::fromElfFlags(0x1000054).str(), "gfx11-generic");
  EXPECT_EQ(TargetId::fromElfFlags(0x7f).str(), "unknown-0x7f");
}

TEST(TargetId, ReadsTextAsPeopleTypeIt) {
  EXPECT_EQ(parsedId(" GFX90A : XNACK+ :sramecc- ").str(), "gfx90a:sramecc-:xnack+");
  EXPECT_EQ(parsedId("amdgcn-amd-amdhsa--gfx950:xnack-").isaName(),
            "amdgcn-amd-amdhsa--gfx950:xnack-");
  EXPECT_EQ(parsedId("gfx1100").Xnack, FeatureMode::Unsupported);
}

TEST(TargetId, SaysWhatIsWrong) {
  auto Refusal = [](StringRef Text) { return toString(TargetId::parse(Text).takeError()); };
  EXPECT_THAT(Refusal("sm_80"), HasSubstr("not a GPU's name"));
  EXPECT_THAT(Refusal("gfx90a:xnack"), HasSubstr("is not xnack+"));
  EXPECT_THAT(Refusal("gfx90a:"), HasSubstr("is not xnack+"));
  EXPECT_THAT(Refusal("gfx1100:xnack+"), HasSubstr("gfx1100 has no xnack"));
  EXPECT_THAT(Refusal("gfx90a:xnack+:xnack-"), HasSubstr("both on and off"));
}

TEST(TargetId, RunsWhereEveryStatedFeatureAgrees) {
  TargetId Device = parsedId("gfx90a:sramecc+:xnack-");
  for (const char *Fits : {"gfx90a", "gfx90a:xnack-", "gfx90a:sramecc+"})
    EXPECT_TRUE(parsedId(Fits).runsOn(Device)) << Fits;
  for (const char *Differs : {"gfx908", "gfx90a:xnack+", "gfx90a:sramecc-"})
    EXPECT_FALSE(parsedId(Differs).runsOn(Device)) << Differs;
}

} // namespace headroom
