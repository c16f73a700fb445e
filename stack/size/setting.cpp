#include "stack/size/setting.h"

#include "code_object/region_name.h"
#include "support/size.h"

#include <fnmatch.h>

using namespace llvm;

namespace headroom {

bool StackSetting::matches(StringRef KernelName) const {
  auto Fits = [&](StringRef Name) {
    return fnmatch(Pattern.c_str(), Name.str().c_str(), FNM_CASEFOLD) == 0;
  };
  if (Pattern.empty() || Fits(KernelName))
    return true;
  std::optional<RegionName> Region = parseRegionName(KernelName);
  std::string Function = Region ? Region->Function : sourceName(KernelName);
  return Fits(StringRef(Function).split('(').first);
}

std::string StackSetting::origin() const {
  if (Line)
    return "HEADROOM_STACK at line " + std::to_string(Line);
  return Pattern.empty() ? "LIBOMPTARGET_STACK_SIZE" : "HEADROOM_KERNEL_STACK's " + Pattern;
}

std::vector<StackSetting> readStackSettings(SettingReader &Reader) {
  std::vector<StackSetting> Stacks;
  constexpr char Name[] = "HEADROOM_KERNEL_STACK";
  for (StringRef Item : settingList(Name)) {
    auto [Pattern, Size] = Item.rsplit('=');
    std::optional<uint64_t> Bytes = parseSize(Size);
    if (Bytes && !Pattern.trim().empty())
      Stacks.push_back({Pattern.trim().str(), *Bytes});
    else
      Reader.reject(Name, "GLOB=SIZE[,...], such as *walk*=64K,*=8K, in place of \"" + Item +
                              "\"\n  SIZE is " + SizeForms);
  }
  if (StackSetting ForAll; Reader.size("LIBOMPTARGET_STACK_SIZE", ForAll.Bytes))
    Stacks.push_back(ForAll);
  return Stacks;
}

const StackSetting *findStackSetting(ArrayRef<StackSetting> Settings, StringRef KernelName) {
  const auto *Found =
      find_if(Settings, [&](const StackSetting &Each) { return Each.matches(KernelName); });
  return Found == Settings.end() ? nullptr : Found;
}

} // namespace headroom
