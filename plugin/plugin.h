// Headroom's plugin as a whole: its devices, and the programs and libraries that run on them.
#pragma once

#include "dynamic_hsa/runtime.h"
#include "plugin/device.h"
#include "plugin/image_choice.h"
#include "plugin/module.h"

namespace headroom::plugin {

/// There is one, and it is never destroyed. Any thread may call.
class Plugin {
public:
  Plugin(const Settings &Given, const hsa::Runtime &Opened);

  /// It may be one too many, if that turns out to be masked: then no image is accepted.
  int deviceCount();
  /// The program's number for this plugin's first device.
  void setDeviceOffset(int Offset);
  bool hasDevice(int Id);
  /// hasDevice() has said yes.
  Device &device(int Id) { return Devices[Id]; }
  Platform &platform() { return *Shared; }

  /// Whether any device can run the image. Explains it if none can run any image of its file.
  bool accept(const omp::DeviceImage &Offered);

  /// libomptarget hands every device the last image that was accepted. This loads the one of its
  /// siblings that suits the device.
  llvm::Expected<Module &> load(int Id, const omp::DeviceImage &Offered);

  /// At exit: runs the devices' destructors, those of the latest image first.
  void finish();

private:
  /// The images that came with one table of entries.
  struct Binary {
    /// Found in advance: the loader's lock must not be taken while libomptarget holds its own to
    /// load.
    std::string Path{};
    std::vector<ImageBytes> Accepted{};
  };

  /// Lists the agents, as late as possible: a software GPU becomes what the loaded images need.
  void start();
  void warnAboutUnusedPatterns();

  const Settings &Chosen;
  const hsa::Runtime &Runtime;
  std::unique_ptr<Trace> Timeline;
  std::once_flag Started;
  std::optional<Platform> Shared;
  std::deque<Device> Devices;

  /// Never held while a device is waited for, nor in a call that may fail.
  std::mutex Mutex;
  std::map<const omp::OffloadEntry *, Binary> Binaries;
  std::vector<std::unique_ptr<Module>> Modules;
  /// Those of HEADROOM_KERNEL_STACK that have matched no kernel yet.
  std::vector<const StackSetting *> UnusedPatterns;
};

} // namespace headroom::plugin
