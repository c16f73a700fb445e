// What the user has chosen for the launches of any client. docs/settings.md has the variables.
#pragma once

#include "stack/size/setting.h"

namespace headroom {

struct LaunchSettings {
  std::vector<StackSetting> Stacks{};
  bool GuardsStacks = true;
  std::string TracePath{};
  bool Summarizes = false;

  void read(SettingReader &Reader) {
    Stacks = readStackSettings(Reader);
    Reader.flag("HEADROOM_STACK_GUARD", GuardsStacks);
    TracePath = setting("HEADROOM_TRACE");
    Reader.flag("HEADROOM_SUMMARY", Summarizes);
  }
};

} // namespace headroom
