#include "plugin/image/executable.h"

#include "support/message.h"

using namespace llvm;

namespace headroom::plugin {

Error corruptImage(StringRef Path, const Twine &Problem) {
  return createStringError("cannot use a device image in " + Path + ": " + Problem +
                           "\n  the file is corrupt or from another compiler: rebuild it with "
                           "clang 19 to 22, or copy it again");
}

Error Executable::corrupt(const Twine &Problem) const { return corruptImage(Path, Problem); }

Expected<std::unique_ptr<Executable>> Executable::load(Device &Owner, std::string Path,
                                                       ArrayRef<uint8_t> Bytes) {
  Expected<Image> Read = Image::read(Bytes);
  if (!Read)
    return corruptImage(Path, toString(Read.takeError()));
  std::unique_ptr<Executable> Loaded(new Executable(Owner, std::move(Path), std::move(*Read)));
  Owner.scratch().open();
  if (Error Failure = Loaded->handToRuntime())
    return Failure;
  for (const std::string &Each : Loaded->Examined.Declared.Stray)
    warnOnce(Each +
             " is in no target region, and so does nothing\n  move it into the region's own body");
  return Loaded;
}

Error Executable::handToRuntime() {
  const Image &Code = image();
  return Owner.platform().Hsa.check(OnDevice.load(Code.bytes()),
                                    "load the " + Twine(Code.target().str()) + " device image of " +
                                        Path + " (code object v" + Twine(Code.version()) + ", " +
                                        Twine(Code.memorySize()) + " bytes) on " +
                                        Owner.name().describe());
}

Expected<void *> Executable::findVariable(StringRef Name, uint64_t Size) const {
  const Symbol *Described = image().findSymbol(Name);
  if (!Described)
    return corrupt("it lacks the variable " + Name);
  if (Described->Size != Size)
    return createStringError("the variable " + Name + " of " + Path + " has " + Twine(Size) +
                             " bytes on the host, but " + Twine(Described->Size) +
                             " in the device image\n  give it a type of the same size on both");
  Expected<hsa_executable_symbol_t> Found = findSymbol(Name);
  if (!Found)
    return Found.takeError();
  const hsa::Api &Hsa = Owner.platform().Hsa;
  void *Address = nullptr;
  if (Hsa.hsa_executable_symbol_get_info(*Found, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS,
                                         &Address))
    return corrupt(Name + " is not a variable");
  return Address;
}

Expected<hsa_executable_symbol_t> Executable::findSymbol(const Twine &Name) const {
  hsa_executable_symbol_t Found{};
  if (OnDevice.findSymbol(Name, Found))
    return corrupt("it does not export " + Name);
  return Found;
}

} // namespace headroom::plugin
