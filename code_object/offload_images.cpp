#include "code_object/offload_images.h"

#include "code_object/elf_file.h"
#include "include/program_abi.h"

#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cerrno>
#include <cstring>
#include <link.h>

using namespace llvm;
using llvm::object::OffloadBinary;

namespace headroom {

namespace {

/// An object as the dynamic loader placed it.
struct MappedObject {
  std::string Path;
  uintptr_t Base = 0;
  ArrayRef<ElfW(Phdr)> Segments;
};

} // namespace

template <typename Record>
static std::optional<Record> recordAt(ArrayRef<uint8_t> Bytes, uint64_t Offset) {
  if (SaturatingAdd<uint64_t>(Offset, sizeof(Record)) > Bytes.size())
    return std::nullopt;
  Record Result;
  std::memcpy(&Result, &Bytes[Offset], sizeof Result);
  return Result;
}

static StringRef stringAt(ArrayRef<uint8_t> Bytes, uint64_t Offset) {
  return toStringRef(Bytes).substr(Offset).split('\0').first;
}

/// Takes one container off the front of Section. OffloadBinary::create() would follow the offsets
/// of a corrupt one without checking them.
static std::optional<OffloadImage> takeImage(ArrayRef<uint8_t> &Section) {
  auto Header = recordAt<OffloadBinary::Header>(Section, 0);
  if (!Header || !equal(Header->Magic, OffloadBinary::Header().Magic) ||
      Header->Version != OffloadBinary::Version || Header->Size > Section.size())
    return std::nullopt;
  ArrayRef<uint8_t> Container = Section.take_front(Header->Size);
  Section = Section.drop_front(Header->Size).drop_while([](uint8_t Byte) { return Byte == 0; });

  auto Entry = recordAt<OffloadBinary::Entry>(Container, Header->EntryOffset);
  if (!Entry || SaturatingAdd(Entry->ImageOffset, Entry->ImageSize) > Container.size())
    return std::nullopt;
  OffloadImage Found;
  Found.Bytes = Container.slice(Entry->ImageOffset, Entry->ImageSize);
  for (uint64_t Index = 0; Index < Entry->NumStrings; ++Index) {
    using Pair = OffloadBinary::StringEntry;
    auto Strings = recordAt<Pair>(Container, Entry->StringOffset + Index * sizeof(Pair));
    if (!Strings)
      return std::nullopt;
    StringRef Key = stringAt(Container, Strings->KeyOffset);
    if (Key == "triple" || Key == "arch")
      (Key == "arch" ? Found.Arch : Found.Triple) = stringAt(Container, Strings->ValueOffset);
  }
  return Found;
}

static bool requiresUnifiedMemory(ArrayRef<uint8_t> Section) {
  return any_of(omp::readEntries({Section.data(), Section.size()}),
                std::mem_fn(&omp::OffloadEntry::requiresUnifiedMemory));
}

using SectionReader = function_ref<Expected<ArrayRef<uint8_t>>(const ElfFile::Elf_Shdr &)>;

static Expected<OffloadContents> readSections(const ElfFile &File, SectionReader Read) {
  ArrayRef<ElfFile::Elf_Shdr> Sections;
  if (Error Failure = File.sections().moveInto(Sections))
    return Failure;

  OffloadContents Contents;
  for (const ElfFile::Elf_Shdr &Section : Sections) {
    StringRef Name;
    if (Error Failure = File.getSectionName(Section).moveInto(Name))
      return Failure;
    bool HoldsImages = Name.starts_with(".llvm.offloading");
    if (Name == ".hip_fatbin")
      if (Error Failure = Read(Section).moveInto(Contents.Bundles))
        return Failure;
    if (!HoldsImages && Name != "omp_offloading_entries" && Name != "llvm_offload_entries")
      continue;
    ArrayRef<uint8_t> Bytes;
    if (Error Failure = Read(Section).moveInto(Bytes))
      return Failure;
    if (!HoldsImages)
      Contents.RequiresUnifiedMemory |= requiresUnifiedMemory(Bytes);
    while (HoldsImages && !Bytes.empty()) {
      std::optional<OffloadImage> Found = takeImage(Bytes);
      if (!Found)
        return createStringError("the wrapper of a device image is malformed");
      Contents.Images.push_back(*Found);
    }
  }
  return Contents;
}

Expected<OffloadContents> readOffloadContents(ArrayRef<uint8_t> Bytes) {
  Expected<ElfFile> File = openElf(Bytes);
  if (!File)
    return File.takeError();
  auto Contents = readSections(*File, [&](auto &Each) { return File->getSectionContents(Each); });
  if (!Contents)
    return createStringError("it is truncated or corrupt: " + toString(Contents.takeError()));
  return Contents;
}

static Expected<ArrayRef<uint8_t>> mappedBytes(const MappedObject &Object,
                                               const ElfFile::Elf_Shdr &Section) {
  for (const ElfW(Phdr) & Segment : Object.Segments)
    if (Segment.p_type == PT_LOAD && Section.sh_addr >= Segment.p_vaddr &&
        SaturatingAdd<uint64_t>(Section.sh_addr, Section.sh_size) <=
            Segment.p_vaddr + Segment.p_memsz)
      return ArrayRef(reinterpret_cast<const uint8_t *>(Object.Base + Section.sh_addr),
                      Section.sh_size);
  return createStringError("the file has changed since it was loaded");
}

static Expected<OffloadContents> readMappedObject(const MappedObject &Object) {
  auto Buffer = MemoryBuffer::getFile(Object.Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  Expected<ElfFile> File = openElf(arrayRefFromStringRef((*Buffer)->getBuffer()));
  if (!File)
    return File.takeError();
  return readSections(*File, [&](auto &Section) { return mappedBytes(Object, Section); });
}

std::vector<LoadedObject> findLoadedOffloadObjects() {
  // The loader's lock is held during each call, so no object is unloaded while it is read.
  auto Visit = [](dl_phdr_info *Info, size_t, void *Found) {
    MappedObject Object{*Info->dlpi_name ? Info->dlpi_name : "/proc/self/exe",
                        Info->dlpi_addr,
                        {Info->dlpi_phdr, Info->dlpi_phnum}};
    std::optional<OffloadContents> Contents = expectedToStdOptional(readMappedObject(Object));
    if (Contents && !(Contents->Images.empty() && Contents->Bundles.empty()))
      static_cast<std::vector<LoadedObject> *>(Found)->push_back(
          {*Info->dlpi_name ? Info->dlpi_name : program_invocation_name, std::move(*Contents)});
    return 0;
  };
  std::vector<LoadedObject> Found;
  dl_iterate_phdr(Visit, &Found);
  return Found;
}

} // namespace headroom
