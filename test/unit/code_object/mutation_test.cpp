// Corrupt input gives an error, or a result that keeps every promise of its header.

#include "code_object/bundles.h"
#include "code_object/elf_file.h"
#include "code_object/image.h"
#include "code_object/source_map.h"
#include "test/unit/code_object/sample.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

using namespace llvm;

namespace headroom {

static std::vector<uint8_t> mutate(ArrayRef<uint8_t> Original, std::mt19937_64 &Random) {
  std::vector<uint8_t> Bytes = Original;
  for (unsigned Edits = 1 + Random() % 4; Edits; --Edits) {
    // The headers at either end steer everything else, so they get most of the edits.
    const size_t Last = Bytes.size() - sizeof(uint64_t);
    const size_t Places[] = {Random() % Last, Random() % 1024, Last - Random() % 2048};
    const uint64_t Values[] = {Random(), 0, ~0ULL, -(Random() % 4096), Random() % Bytes.size()};
    const size_t Width = 1 << Random() % 4;
    std::memcpy(&Bytes[Places[Random() % 3] / Width * Width], &Values[Random() % 5], Width);
  }
  return Bytes;
}

static bool liesWithin(ArrayRef<uint8_t> Part, ArrayRef<uint8_t> Whole) {
  return Part.empty() || (Part.begin() >= Whole.begin() && Part.end() <= Whole.end());
}

static void expectSound(const Image &Code) {
  for (const Segment &Each : Code.segments()) {
    EXPECT_TRUE(liesWithin(Each.Bytes, Code.bytes()));
    EXPECT_LE(Each.Address + Each.Bytes.size(), Code.memorySize());
  }
  for (const Relocation &Each : Code.relocations())
    EXPECT_LT(Each.Address, Code.memorySize());
  for (const Symbol &Each : Code.symbols())
    EXPECT_TRUE(liesWithin(Code.contents(Each), Code.bytes()));
  SourceMap Sources(Code);
  for (const KernelInfo &Each : Code.kernels()) {
    EXPECT_LT(Each.EntryAddress, Code.memorySize());
    // Debug information may still name a function that has no symbol.
    EXPECT_FALSE(Sources.framesAt(Each.EntryAddress).empty() && Code.functionAt(Each.EntryAddress));
  }
}

constexpr unsigned MutantCount = 1000;

TEST(Mutation, OfAnImage) {
  std::mt19937_64 Random(GTEST_FLAG_GET(random_seed));
  unsigned Refused = 0;
  for (unsigned Round = 0; Round < MutantCount; ++Round) {
    std::vector<uint8_t> Bytes = mutate(sampleImage("gfx1100"), Random);
    if (std::optional<Image> Code = expectedToStdOptional(Image::read(Bytes)))
      expectSound(*Code);
    else
      ++Refused;
  }
  EXPECT_GT(Refused, MutantCount / 10);
  EXPECT_LT(Refused, MutantCount * 9 / 10);
}

/// DWARF is read in the user's process, just as that has a failure to report.
TEST(Mutation, OfDebugInfo) {
  std::mt19937_64 Random(GTEST_FLAG_GET(random_seed));
  ArrayRef<uint8_t> Sound = sampleImage("gfx1100");
  ElfFile File = cantFail(openElf(Sound));
  std::vector<ElfFile::Elf_Shdr> Sections;
  for (const ElfFile::Elf_Shdr &Each : cantFail(File.sections()))
    if (cantFail(File.getSectionName(Each)).starts_with(".debug_"))
      Sections.push_back(Each);
  ASSERT_FALSE(Sections.empty());

  for (unsigned Round = 0; Round < MutantCount; ++Round) {
    std::vector<uint8_t> Bytes = Sound;
    const ElfFile::Elf_Shdr &Victim = Sections[Random() % Sections.size()];
    for (unsigned Edits = 1 + Random() % 4; Edits; --Edits)
      Bytes[Victim.sh_offset + Random() % Victim.sh_size] = Random() >> Random() % 64;
    Image Code = cantFail(Image::read(Bytes));
    SourceMap Sources(Code);
    for (const Symbol &Each : Code.symbols())
      for (uint64_t Offset = 0; Each.Type == Symbol::Kind::Function && Offset < Each.Size;
           Offset += 64)
        ASSERT_FALSE(Sources.framesAt(Each.Address + Offset).empty());
  }
}

TEST(Mutation, OfAProgram) {
  std::mt19937_64 Random(GTEST_FLAG_GET(random_seed));
  constexpr size_t WrapperBytes = 144;
  const size_t Wrapper = sampleImage("gfx1100").data() - sampleProgram().data() - WrapperBytes;
  for (unsigned Round = 0; Round < MutantCount; ++Round) {
    std::vector<uint8_t> Bytes = mutate(sampleProgram(), Random);
    Bytes[Wrapper + Random() % WrapperBytes] = Random();
    if (std::optional Contents = expectedToStdOptional(readOffloadContents(Bytes)))
      for (const OffloadImage &Each : Contents->Images)
        EXPECT_TRUE(liesWithin(Each.Bytes, Bytes));
  }
}

TEST(Mutation, OfABundle) {
  std::vector<uint8_t> Sound;
  auto Add = [&](StringRef Text) { append_range(Sound, Text); };
  auto AddWord = [&](uint64_t Word) { Add({reinterpret_cast<const char *>(&Word), sizeof Word}); };
  constexpr StringLiteral Target = "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+";
  Add("__CLANG_OFFLOAD_BUNDLE__");
  for (uint64_t Word : {1UL, 56 + Target.size(), 4UL, Target.size()})
    AddWord(Word);
  Add(Target);
  Add("code");

  ArrayRef<uint8_t> Rest = Sound;
  std::vector<OffloadImage> Images;
  ASSERT_FALSE(errorToBool(takeBundle(Rest, Images)));
  EXPECT_TRUE(Rest.empty());
  EXPECT_EQ(Images.at(0).Arch, "gfx90a:xnack+");
  EXPECT_EQ(toStringRef(Images.at(0).Bytes), "code");

  std::mt19937_64 Random(GTEST_FLAG_GET(random_seed));
  for (unsigned Round = 0; Round < MutantCount; ++Round) {
    std::vector<uint8_t> Bytes = Sound;
    Bytes[Random() % Bytes.size()] = Random();
    Images.clear();
    consumeError(takeBundle(Rest = Bytes, Images));
    for (const OffloadImage &Each : Images)
      EXPECT_TRUE(liesWithin(Each.Bytes, Bytes));
  }
}

TEST(Mutation, EveryTruncationIsRefused) {
  ArrayRef<uint8_t> Whole = sampleImage("gfx1100");
  for (size_t Size = 0; Size < Whole.size(); Size += 1 + Size / 100) {
    std::vector<uint8_t> Bytes = Whole.take_front(Size);
    EXPECT_TRUE(errorToBool(Image::read(Bytes).takeError())) << Size;
  }
}

} // namespace headroom
