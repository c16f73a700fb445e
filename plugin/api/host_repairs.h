// What libomptarget 18.1 gets wrong about clang 19's programs, put right for whichever plugin runs.
#pragma once

#include "include/plugin_api.h"

namespace headroom::plugin {

/// Once in a process. The result forwards to Inner, and also:
/// - passes on "omp requires", which clang 19 records in a way that 18.1 does not read;
/// - hides the images of earlier files, which 18.1 offers again as if they were each new file's;
/// - makes dlopen and dlclose work, as late_libraries.h describes.
omp::PluginApi withHostRepairs(const omp::PluginApi &Inner);

} // namespace headroom::plugin
