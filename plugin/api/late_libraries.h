// dlopen and dlclose of libraries with device images, neither of which libomptarget 18.1 survives.
//
// It loads images on a device only once, before the device's first construct, and crashes on a
// region of a library that comes later. And after dlclose it goes on using the library's images,
// its entries and the mappings of its variables.
#pragma once

#include "include/plugin_api.h"

namespace headroom::plugin {

/// Once in a process. The result forwards to Inner, and repairs both: it has libomptarget look for
/// new images again, and keeps each library with images in memory until the process ends.
omp::PluginApi withLateLibraries(const omp::PluginApi &Inner);

/// A function that libomptarget exports. Ends the process if there is none.
void *findHostFunction(const char *Name);

} // namespace headroom::plugin
