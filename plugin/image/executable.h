// An image's code and variables, in one device's memory.
#pragma once

#include "launch/loaded_code.h"
#include "plugin/submit/device.h"

namespace headroom::plugin {

/// Immutable, so any thread may call.
class Executable {
public:
  /// Path names the program or library that holds Bytes, which must stay in memory.
  static llvm::Expected<std::unique_ptr<Executable>> load(Device &Owner, std::string Path,
                                                          llvm::ArrayRef<uint8_t> Bytes);
  ~Executable() { Owner.countImages(-1); }

  /// The device address of a variable, which must have this size.
  llvm::Expected<void *> findVariable(llvm::StringRef Name, uint64_t Size) const;
  llvm::Expected<hsa_executable_symbol_t> findSymbol(const llvm::Twine &Name) const;

  Device &device() const { return Owner; }
  const std::string &path() const { return Path; }
  const Image &image() const { return Examined.Code; }
  const SourceMap &sources() const { return Examined.Sources; }
  const ExaminedImage &examined() const { return Examined; }

  /// An error that names the file and says what to do about a damaged image.
  llvm::Error corrupt(const llvm::Twine &Problem) const;

private:
  Executable(Device &Home, std::string File, Image Read)
      : Owner(Home), Path(std::move(File)), Examined(std::move(Read)), OnDevice(Home.site()) {
    Owner.countImages(1);
  }

  llvm::Error handToRuntime();

  Device &Owner;
  const std::string Path;
  const ExaminedImage Examined;
  LoadedCode OnDevice;
};

/// As Executable::corrupt(), for an image that did not get as far.
llvm::Error corruptImage(llvm::StringRef Path, const llvm::Twine &Problem);

} // namespace headroom::plugin
