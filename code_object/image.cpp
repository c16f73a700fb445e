#include "code_object/image.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace headroom {

const Symbol *Image::findSymbol(StringRef Name) const {
  auto Found = SymbolIndex.find(Name);
  return Found == SymbolIndex.end() ? nullptr : &Symbols[Found->second];
}

const KernelInfo *Image::findKernel(StringRef Name) const {
  auto Found = KernelIndex.find(Name);
  return Found == KernelIndex.end() ? nullptr : &Kernels[Found->second];
}

const Symbol *Image::functionAt(uint64_t Address) const {
  for (const Symbol &Candidate : Symbols)
    if (Candidate.Type == Symbol::Kind::Function && Candidate.Defined &&
        Address - Candidate.Address < Candidate.Size)
      return &Candidate;
  return nullptr;
}

const Segment *Image::segmentHolding(uint64_t Address, uint64_t Size) const {
  for (const Segment &Candidate : Segments) {
    uint64_t Offset = Address - Candidate.Address;
    if (Offset <= Candidate.MemorySize && Size <= Candidate.MemorySize - Offset)
      return &Candidate;
  }
  return nullptr;
}

ArrayRef<uint8_t> Image::contents(const Symbol &Wanted) const {
  const Segment *Holder = segmentHolding(Wanted.Address, Wanted.Size);
  if (!Wanted.Defined || !Holder ||
      Wanted.Address - Holder->Address + Wanted.Size > Holder->Bytes.size())
    return {};
  return Holder->Bytes.slice(Wanted.Address - Holder->Address, Wanted.Size);
}

} // namespace headroom
