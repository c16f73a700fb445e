#include "code_object/bundles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/OffloadBundle.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;
using llvm::object::CompressedOffloadBundle;

namespace headroom {

bool beginsWithBundle(ArrayRef<uint8_t> Bytes) {
  file_magic Kind = identify_magic(toStringRef(Bytes));
  return Kind == file_magic::offload_bundle || Kind == file_magic::offload_bundle_compressed;
}

/// Returns the bundle's length. LLVM's own reader trusts the offsets of a corrupt one.
static Expected<uint64_t> readPlainBundle(ArrayRef<uint8_t> Bytes,
                                          const std::shared_ptr<MemoryBuffer> &Unpacked,
                                          std::vector<OffloadImage> &Images) {
  if (identify_magic(toStringRef(Bytes)) != file_magic::offload_bundle)
    return createStringError("a bundle of device images is malformed");
  DataExtractor Header(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  DataExtractor::Cursor At(StringRef("__CLANG_OFFLOAD_BUNDLE__").size());
  uint64_t End = 0;
  for (uint64_t Left = Header.getU64(At); Left > 0 && At; --Left) {
    uint64_t Offset = Header.getU64(At);
    uint64_t Size = Header.getU64(At);
    // Such as "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+".
    StringRef Target = Header.getBytes(At, Header.getU64(At)).split('-').second;
    End = std::max(End, SaturatingAdd(Offset, Size));
    if (End <= Bytes.size() && Target.starts_with("amdgcn"))
      Images.push_back({"amdgcn-amd-amdhsa", Target.substr(Target.find("gfx")),
                        Bytes.slice(Offset, Size), Unpacked});
  }
  if (errorToBool(At.takeError()) || End > Bytes.size())
    return createStringError("a bundle of device images is cut short");
  return std::max(End, At.tell());
}

Error takeBundle(ArrayRef<uint8_t> &Section, std::vector<OffloadImage> &Images) {
  std::shared_ptr<MemoryBuffer> Unpacked;
  ArrayRef<uint8_t> Plain = Section;
  uint64_t PackedLength = 0;
  if (identify_magic(toStringRef(Section)) == file_magic::offload_bundle_compressed) {
    auto Header = CompressedOffloadBundle::CompressedBundleHeader::tryParse(toStringRef(Section));
    if (!Header)
      return Header.takeError();
    PackedLength = std::min(Header->FileSize.value_or(SIZE_MAX), Section.size());
    std::unique_ptr<MemoryBuffer> Packed = MemoryBuffer::getMemBuffer(
        toStringRef(Section.take_front(PackedLength)), "", /*RequiresNullTerminator=*/false);
    if (Error Failure = CompressedOffloadBundle::decompress(*Packed).moveInto(Unpacked))
      return Failure;
    Plain = arrayRefFromStringRef(Unpacked->getBuffer());
  }
  Expected<uint64_t> Length = readPlainBundle(Plain, Unpacked, Images);
  if (!Length)
    return Length.takeError();
  Section = Section.drop_front(Unpacked ? PackedLength : *Length).drop_while([](uint8_t Byte) {
    return Byte == 0;
  });
  return Error::success();
}

} // namespace headroom
