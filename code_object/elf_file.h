// The one way in which code_object/ opens an ELF file, be it the host's or the device's.
#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Alignment.h"

namespace headroom {

using ElfFile = llvm::object::ELF64LEFile;

/// Checks what ElfFile::create() takes on trust.
inline llvm::Expected<ElfFile> openElf(llvm::ArrayRef<uint8_t> Bytes) {
  llvm::StringRef Text = llvm::toStringRef(Bytes);
  if (!Text.starts_with(llvm::ELF::ElfMagic))
    return llvm::createStringError("it is not an ELF file");
  if (Bytes.size() < sizeof(ElfFile::Elf_Ehdr))
    return llvm::createStringError("it is truncated: its ELF header is incomplete");
  if (Bytes[llvm::ELF::EI_CLASS] != llvm::ELF::ELFCLASS64 ||
      Bytes[llvm::ELF::EI_DATA] != llvm::ELF::ELFDATA2LSB)
    return llvm::createStringError("it is not a 64-bit little-endian ELF file");
  if (!llvm::isAddrAligned(llvm::Align(8), Bytes.data()))
    return llvm::createStringError("it does not lie at an 8-byte boundary in memory");
  return ElfFile::create(Text);
}

} // namespace headroom
