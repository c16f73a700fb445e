#include "plugin/api/environment.h"

#include "include/output_buffer.h"
#include "support/size.h"

#include <cstdlib>

using namespace llvm;

namespace headroom::plugin {

static void readPlugin(SettingReader &Reader, Settings &Result) {
  constexpr char Name[] = "LIBOMPTARGET_PLUGIN";
  StringRef Wanted = setting(Name);
  if (Wanted.equals_insensitive("upstream")) {
    Result.Plugin = PluginKind::Upstream;
  } else if (Wanted.contains('/') || Wanted.contains(".so")) {
    Result.Plugin = PluginKind::Path;
    Result.PluginPath = Wanted;
  } else if (!Wanted.equals_insensitive("amdgpu")) {
    Reader.reject(Name, "amdgpu (Headroom's plugin), upstream (LLVM 18's), or a plugin's path");
  }
}

static void readPrintfBuffer(SettingReader &Reader, uint64_t &Bytes) {
  constexpr char Name[] = "HEADROOM_PRINTF_BUFFER";
  if (Reader.size(Name, Bytes) && (Bytes == 0 || Bytes > LargestOutputCapacity))
    Reader.reject(Name, "a size above 0 and up to " + spellSize(LargestOutputCapacity));
}

Expected<Settings> readSettings() {
  SettingReader Reader;
  Settings Result;
  readPlugin(Reader, Result);
  Result.read(Reader);
  if (uint64_t Bytes = 0; Reader.size("LIBOMPTARGET_HEAP_SIZE", Bytes))
    Result.HeapBytes = Bytes;
  Reader.size("LIBOMPTARGET_SHARED_MEMORY_SIZE", Result.DynamicLdsBytes);
  readPrintfBuffer(Reader, Result.PrintfBytes);

  Reader.count("OMP_NUM_TEAMS", Result.Teams, 0);
  Reader.count("OMP_TEAMS_THREAD_LIMIT", Result.ThreadLimit, 0);
  Reader.count("LIBOMPTARGET_MIN_THREADS_FOR_LOW_TRIP_COUNT", Result.MinThreadsForShortLoops, 1);
  Reader.count("LIBOMPTARGET_AMDGPU_TEAMS_PER_CU", Result.TeamsPerComputeUnit, 1);

  Reader.count("LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES", Result.QueueCount, 1);
  Reader.count("LIBOMPTARGET_AMDGPU_HSA_QUEUE_SIZE", Result.QueuePackets, 1);
  Reader.count("LIBOMPTARGET_AMDGPU_STREAM_BUSYWAIT", Result.BusyWaitMicroseconds, 0);

  Reader.size("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", Result.LargestCachedBlock);
  Reader.size("LIBOMPTARGET_AMDGPU_MAX_ASYNC_COPY_BYTES", Result.LargestStagedCopy);
  Reader.flag("LIBOMPTARGET_LOCK_MAPPED_HOST_BUFFERS", Result.PinMappedMemory);
  Reader.flag("OMPX_APU_MAPS", Result.ZeroCopyMaps);

  Reader.bits("LIBOMPTARGET_INFO", Result.InfoBits);
  uint32_t ForLibomptarget = 0;
  Reader.bits("LIBOMPTARGET_DEBUG", ForLibomptarget);
  Reader.bits("LIBOMPTARGET_DEVICE_RTL_DEBUG", Result.DeviceDebugBits);
  Result.Timeout = readTimeout(Reader);

  if (Error Problems = Reader.finish())
    return Problems;
  return Result;
}

void respellBitsForLibomptarget() {
  for (const char *Name : {"LIBOMPTARGET_INFO", "LIBOMPTARGET_DEBUG"}) {
    if (std::optional<uint32_t> Bits = parseBits(setting(Name)))
      setenv(Name, std::to_string(static_cast<int32_t>(*Bits)).c_str(), /*replace=*/true);
    else
      unsetenv(Name);
  }
}

void respellSizesForForeignPlugin(const Settings &Chosen) {
  auto Respell = [](const char *Name, uint64_t Bytes) {
    if (!setting(Name).empty())
      setenv(Name, std::to_string(Bytes).c_str(), /*replace=*/true);
  };
  Respell("LIBOMPTARGET_STACK_SIZE", Chosen.Stacks.empty() ? 0 : Chosen.Stacks.back().Bytes);
  Respell("LIBOMPTARGET_HEAP_SIZE", Chosen.HeapBytes.value_or(0));
  Respell("LIBOMPTARGET_SHARED_MEMORY_SIZE", Chosen.DynamicLdsBytes);
}

} // namespace headroom::plugin
