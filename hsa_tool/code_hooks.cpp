// Tells the catalogue of the code that a client loads and unloads.
#include "hsa_tool/attachment.h"

using namespace llvm;

namespace headroom::hsa_tool {

static void hookCodeObjects(CoreApiTable &Core) {
  Core.hsa_code_object_reader_create_from_memory_fn = [](const void *Bytes, size_t Size,
                                                         hsa_code_object_reader_t *Out) {
    hsa_status_t Status =
        Attached->Core.hsa_code_object_reader_create_from_memory_fn(Bytes, Size, Out);
    if (!Status)
      Attached->Known.addFile(Out->handle, {static_cast<const char *>(Bytes), Size});
    return Status;
  };
  Core.hsa_code_object_reader_create_from_file_fn = [](int File, hsa_code_object_reader_t *Out) {
    hsa_status_t Status = Attached->Core.hsa_code_object_reader_create_from_file_fn(File, Out);
    if (Status)
      return Status;
    if (auto Read = MemoryBuffer::getOpenFile(File, "", /*FileSize=*/-1))
      Attached->Known.addFile(Out->handle, (*Read)->getBuffer());
    return Status;
  };
  Core.hsa_code_object_deserialize_fn = [](void *Bytes, size_t Size, const char *Options,
                                           hsa_code_object_t *Out) {
    hsa_status_t Status = Attached->Core.hsa_code_object_deserialize_fn(Bytes, Size, Options, Out);
    if (!Status)
      Attached->Known.addFile(Out->handle, {static_cast<const char *>(Bytes), Size});
    return Status;
  };
  Core.hsa_code_object_reader_destroy_fn = [](hsa_code_object_reader_t Reader) {
    Attached->Known.dropFile(Reader.handle);
    return Attached->Core.hsa_code_object_reader_destroy_fn(Reader);
  };
  Core.hsa_code_object_destroy_fn = [](hsa_code_object_t Object) {
    Attached->Known.dropFile(Object.handle);
    return Attached->Core.hsa_code_object_destroy_fn(Object);
  };
}

static void hookExecutables(CoreApiTable &Core) {
  Core.hsa_executable_load_agent_code_object_fn = [](hsa_executable_t Into, hsa_agent_t Gpu,
                                                     hsa_code_object_reader_t Reader,
                                                     const char *Options,
                                                     hsa_loaded_code_object_t *Out) {
    hsa_status_t Status =
        Attached->Core.hsa_executable_load_agent_code_object_fn(Into, Gpu, Reader, Options, Out);
    if (!Status)
      Attached->Known.load(Into, Gpu, Reader.handle);
    return Status;
  };
  Core.hsa_executable_load_code_object_fn = [](hsa_executable_t Into, hsa_agent_t Gpu,
                                               hsa_code_object_t Object, const char *Options) {
    hsa_status_t Status =
        Attached->Core.hsa_executable_load_code_object_fn(Into, Gpu, Object, Options);
    if (!Status)
      Attached->Known.load(Into, Gpu, Object.handle);
    return Status;
  };
  Core.hsa_executable_freeze_fn = [](hsa_executable_t Handle, const char *Options) {
    hsa_status_t Status = Attached->Core.hsa_executable_freeze_fn(Handle, Options);
    if (!Status)
      Attached->Known.freeze(Handle);
    return Status;
  };
  Core.hsa_executable_destroy_fn = [](hsa_executable_t Handle) {
    Attached->Known.destroy(Handle);
    return Attached->Core.hsa_executable_destroy_fn(Handle);
  };
}

void hookCode(CoreApiTable &Core) {
  hookCodeObjects(Core);
  hookExecutables(Core);
}

} // namespace headroom::hsa_tool
