#include "code_object/image.h"
#include "code_object/region_name.h"
#include "code_object/source_map.h"
#include "test/unit/code_object/sample.h"

#include "llvm/BinaryFormat/ELF.h"

#include <gmock/gmock.h>

using namespace llvm;
using namespace testing;

namespace headroom {

class SampleImage : public Test {
protected:
  const KernelInfo &kernelAtLine(unsigned Line) const {
    return *find_if(Code.kernels(),
                    [&](auto &Each) { return parseRegionName(Each.Name)->Line == Line; });
  }

  const Image Code = cantFail(Image::read(sampleImage("gfx90a:xnack+")));
};

TEST(OffloadContents, ListsImagesAndRequirements) {
  OffloadContents Contents = cantFail(readOffloadContents(sampleProgram()));
  ASSERT_EQ(Contents.Images.size(), 2U);
  EXPECT_EQ(Contents.Images[0].Triple, "amdgcn-amd-amdhsa");
  EXPECT_TRUE(Contents.RequiresUnifiedMemory);
  EXPECT_THAT(findLoadedOffloadObjects(), IsEmpty());
}

TEST_F(SampleImage, NamesItsTarget) {
  EXPECT_EQ(Code.target(), cantFail(TargetId::parse("gfx90a:xnack+")));
  EXPECT_EQ(Code.version(), 5U);
  EXPECT_EQ(cantFail(Image::read(sampleImage("gfx1100"))).kernels().front().waveSize(), 32U);
}

TEST_F(SampleImage, DescribesItsKernels) {
  ASSERT_EQ(Code.kernels().size(), 2U);
  const KernelInfo &Recursive = kernelAtLine(17);
  EXPECT_TRUE(Recursive.hasDynamicStack());
  EXPECT_EQ(Recursive.EntryAddress, Code.findSymbol(Recursive.Name)->Address);
  EXPECT_EQ(Recursive.Metadata.ExplicitArguments, 2U);
  EXPECT_EQ(Recursive.Metadata.ExplicitArgumentBytes, 16U);

  const KernelInfo &Loop = kernelAtLine(19);
  EXPECT_EQ(Code.findKernel(Loop.Name), &Loop);
  EXPECT_FALSE(Loop.hasDynamicStack());
  EXPECT_EQ(Loop.waveSize(), 64U);
  EXPECT_EQ(Loop.Metadata.MaxWorkgroupSize, 128U);
  EXPECT_TRUE(Loop.Metadata.UniformWorkgroups);
}

TEST_F(SampleImage, GivesSymbolsTheirBytes) {
  const Symbol *Environment =
      Code.findSymbol((kernelAtLine(19).Name + "_kernel_environment").str());
  ASSERT_NE(Environment, nullptr);
  EXPECT_THAT(Code.contents(*Environment), SizeIs(48));
  EXPECT_THAT(Code.relocations(),
              Contains(AllOf(Field(&Relocation::Address, Environment->Address + 32),
                             Field(&Relocation::Type, ELF::R_AMDGPU_RELATIVE64))));
  EXPECT_EQ(Code.findSymbol("absent"), nullptr);
}

TEST_F(SampleImage, MapsInlinedCodeToBothFunctions) {
  SourceMap Sources(Code);
  std::vector<std::string> Seen;
  for (const Symbol &Function : Code.symbols())
    for (uint64_t Offset = 0; Function.Name.starts_with("walk") && Offset < Function.Size;
         Offset += 4) {
      std::string &Text = Seen.emplace_back();
      for (const SourceFrame &Frame : Sources.framesAt(Function.Address + Offset))
        if (StringRef(Frame.File).ends_with("sample.c"))
          Text += Frame.Function + ":" + std::to_string(Frame.Line) + " ";
    }
  EXPECT_THAT(Seen, Contains("scale:9 walk:12 "));
  EXPECT_THAT(Sources.framesAt(0), IsEmpty());
}

TEST(Image, SaysWhyItRefusesAFile) {
  auto Refusal = [](size_t Offset, uint8_t Value) {
    std::vector<uint8_t> Bytes = sampleImage("gfx1100");
    Bytes[Offset] = Value;
    return toString(Image::read(Bytes).takeError());
  };
  EXPECT_THAT(Refusal(0, 'x'), HasSubstr("not an ELF file"));
  constexpr size_t FirstLoadHeader = sizeof(ELF::Elf64_Ehdr) + sizeof(ELF::Elf64_Phdr);
  EXPECT_THAT(Refusal(FirstLoadHeader + offsetof(ELF::Elf64_Phdr, p_offset), 8),
              HasSubstr("does not fit its address"));
  EXPECT_THAT(Refusal(ELF::EI_OSABI, 0), HasSubstr("not an AMDGPU code object"));
  EXPECT_THAT(Refusal(ELF::EI_ABIVERSION, 1), HasSubstr("version 3 code object"));
  EXPECT_THAT(Refusal(offsetof(ELF::Elf64_Ehdr, e_type), ELF::ET_REL),
              HasSubstr("not been linked"));
}

} // namespace headroom
