// libomptarget's calls, in terms of Headroom's own plugin.
#pragma once

#include "dynamic_hsa/runtime.h"
#include "include/plugin_api.h"
#include "plugin/rules/settings.h"

namespace headroom::plugin {

/// Once in a process. Both arguments must last as long as it does.
omp::PluginApi createOwnApi(const Settings &Chosen, const hsa::Runtime &Runtime);

} // namespace headroom::plugin
