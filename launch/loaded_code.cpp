#include "launch/loaded_code.h"

using namespace llvm;

namespace headroom {

LoadedCode::~LoadedCode() {
  // HSA wants the reader to outlive the executable.
  if (Handle.handle)
    Hsa.hsa_executable_destroy(Handle);
  if (Reader.handle)
    Hsa.hsa_code_object_reader_destroy(Reader);
}

hsa_status_t LoadedCode::load(ArrayRef<uint8_t> Bytes) {
  hsa_status_t Status =
      Hsa.hsa_code_object_reader_create_from_memory(Bytes.data(), Bytes.size(), &Reader);
  if (!Status)
    Status = Hsa.hsa_executable_create_alt(
        HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, nullptr, &Handle);
  if (!Status)
    Status = Hsa.hsa_executable_load_agent_code_object(Handle, Gpu, Reader, nullptr, nullptr);
  return Status ? Status : Hsa.hsa_executable_freeze(Handle, nullptr);
}

hsa_status_t LoadedCode::findSymbol(const Twine &Name, hsa_executable_symbol_t &Found) const {
  return Hsa.hsa_executable_get_symbol_by_name(Handle, Name.str().c_str(), &Gpu, &Found);
}

} // namespace headroom
