#include "code_object/source_map.h"

#include "code_object/elf_file.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"

#include <mutex>

using namespace llvm;

namespace headroom {

struct SourceMap::DebugInfo {
  /// A DWARFContext parses as it is asked, so lookups take turns.
  std::mutex Mutex;
  StringMap<std::unique_ptr<MemoryBuffer>> Sections;
  std::unique_ptr<DWARFContext> Context;

  void open(ArrayRef<uint8_t> ImageBytes);
};

/// Debug information only adorns a report, so whatever part of it is unreadable is left out.
void SourceMap::DebugInfo::open(ArrayRef<uint8_t> ImageBytes) {
  ElfFile File = cantFail(openElf(ImageBytes));
  for (const ElfFile::Elf_Shdr &Section : cantFail(File.sections())) {
    std::optional<StringRef> Name = expectedToStdOptional(File.getSectionName(Section));
    std::optional Bytes = expectedToStdOptional(File.getSectionContents(Section));
    if (Name && Bytes && Name->starts_with(".debug_") && !(Section.sh_flags & ELF::SHF_COMPRESSED))
      Sections[Name->drop_front()] =
          MemoryBuffer::getMemBuffer(toStringRef(*Bytes), "", /*RequiresNullTerminator=*/false);
  }
  Context = DWARFContext::create(Sections, sizeof(uint64_t), /*isLittleEndian=*/true, consumeError,
                                 consumeError);
}

SourceMap::SourceMap(const Image &Mapped) : Code(Mapped), Debug(std::make_unique<DebugInfo>()) {}

SourceMap::~SourceMap() = default;

std::vector<SourceFrame> SourceMap::framesAt(uint64_t Address) const {
  const Symbol *Outermost = Code.functionAt(Address);
  if (!Outermost)
    return {};

  std::lock_guard Lock(Debug->Mutex);
  if (!Debug->Context)
    Debug->open(Code.bytes());
  DIInliningInfo Inlined = Debug->Context->getInliningInfoForAddress(
      {Address, object::SectionedAddress::UndefSection},
      {DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath, DINameKind::LinkageName});

  std::vector<SourceFrame> Frames;
  for (uint32_t Index = 0; Index < Inlined.getNumberOfFrames(); ++Index) {
    const DILineInfo &Info = Inlined.getFrame(Index);
    bool Named = Info.FunctionName != DILineInfo::BadString;
    SourceFrame &Frame = Frames.emplace_back();
    Frame.Function = demangle(Named ? StringRef(Info.FunctionName) : Outermost->Name);
    if (Info.FileName != DILineInfo::BadString) {
      Frame.File = Info.FileName;
      Frame.Line = Info.Line;
    }
  }
  if (Frames.empty())
    Frames.push_back({demangle(Outermost->Name)});
  return Frames;
}

} // namespace headroom
