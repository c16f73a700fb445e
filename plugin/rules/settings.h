// What the user has chosen. docs/settings.md describes the variables.
#pragma once

#include "launch/settings.h"
#include "support/timeout.h"

#include <optional>
#include <string>
#include <vector>

namespace headroom::plugin {

enum class PluginKind { Headroom, Upstream, Path };

struct Settings : LaunchSettings {
  PluginKind Plugin = PluginKind::Headroom;
  std::string PluginPath{};

  std::optional<uint64_t> HeapBytes{};
  uint64_t DynamicLdsBytes = 0;
  uint64_t PrintfBytes = 32 << 20;

  /// 0 means unset, in these three.
  uint32_t Teams = 0;
  uint32_t ThreadLimit = 0;
  uint32_t MinThreadsForShortLoops = 0;
  uint32_t TeamsPerComputeUnit = 4;

  uint32_t QueueCount = 4;
  uint32_t QueuePackets = 512;
  uint32_t BusyWaitMicroseconds = 0;

  uint64_t LargestCachedBlock = 64 << 20;
  uint64_t LargestStagedCopy = 1 << 20;
  bool PinMappedMemory = false;
  bool ZeroCopyMaps = false;

  uint32_t InfoBits = 0;
  uint32_t DeviceDebugBits = 0;
  std::optional<Seconds> Timeout{};
};

} // namespace headroom::plugin
