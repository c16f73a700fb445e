// An image, loaded on one device.
#pragma once

#include "code_object/source_map.h"
#include "include/plugin_api.h"
#include "plugin/heap.h"
#include "plugin/kernel.h"

#include "llvm/ADT/StringMap.h"

namespace headroom::plugin {

/// libomptarget never unloads an image, so a module lasts as long as the process. It also loads one
/// at a time, and looks up its kernels before it launches any: only the const members need to be,
/// and are, safe for several threads.
class Module {
public:
  /// Does all that has to come before the first region, the device's constructors included. Path
  /// names the program or library that holds Bytes and Entries, which must stay in memory.
  static llvm::Expected<std::unique_ptr<Module>> load(Device &Owner, std::string Path,
                                                      llvm::ArrayRef<uint8_t> Bytes,
                                                      llvm::ArrayRef<omp::OffloadEntry> Entries);

  llvm::Error runDestructors() { return runIfPresent(omp::DestructorKernelName); }

  llvm::Expected<const Kernel &> findKernel(llvm::StringRef Name);
  /// The device address of a variable, which must have this size.
  llvm::Expected<void *> findVariable(llvm::StringRef Name, uint64_t Size) const;
  llvm::Expected<hsa_executable_symbol_t> findSymbol(const llvm::Twine &Name) const;

  Device &device() const { return Owner; }
  const std::string &path() const { return Path; }
  const Image &image() const { return Code; }
  const SourceMap &sources() const { return Sources; }
  /// Nothing if the image does not call malloc.
  const std::optional<Heap> &heap() const { return Allocations; }

  /// An error that names the file and says what to do about a damaged image.
  llvm::Error corrupt(const llvm::Twine &Problem) const;

private:
  Module(Device &Home, std::string File, Image Read);

  llvm::Error createExecutable();
  llvm::Error writeEnvironment(llvm::ArrayRef<omp::OffloadEntry> Entries);
  llvm::Expected<std::vector<omp::IndirectCall>>
  readIndirectCalls(llvm::ArrayRef<omp::OffloadEntry> Entries);
  llvm::Error createHeap();
  llvm::Error connectOutput();
  llvm::Error runIfPresent(llvm::StringRef KernelName);

  Device &Owner;
  const std::string Path;
  const Image Code;
  const SourceMap Sources;
  hsa_executable_t Executable{};
  std::optional<Heap> Allocations;
  llvm::StringMap<std::unique_ptr<Kernel>> Kernels;
};

/// As Module::corrupt(), for an image that did not get as far.
llvm::Error corruptImage(llvm::StringRef Path, const llvm::Twine &Problem);

} // namespace headroom::plugin
