#include "hsa_tool/tool.h"

#include "dynamic_hsa/runtime.h"
#include "support/message.h"

using namespace llvm;

namespace headroom::hsa_tool {

Expected<std::unique_ptr<Tool>> Tool::create(const hsa::Api &Hsa, bool IsSoftware) {
  std::unique_ptr<Tool> Made(new Tool{Hsa});
  SettingReader Reader;
  LaunchSettings &Chosen = Made->Chosen;
  Chosen.read(Reader);
  if (Error Problems = Reader.finish())
    return Problems;
  for (const StackSetting &Each : Chosen.Stacks)
    if (!Each.Pattern.empty())
      Made->UnusedPatterns.push_back(&Each);

  if (Error Failure = hsa::queryAgents(Hsa).moveInto(Made->Agents))
    return Failure;
  for (auto [Number, Gpu] : enumerate(Made->Agents.Gpus))
    Made->Devices.emplace_back(LaunchSite{Hsa, Made->Agents.Cpu, Gpu, Chosen},
                               DeviceName{static_cast<int>(Number), Gpu.Processor});
  if (IsSoftware && hsa::choosesGpu() && !Made->Devices.empty() && !hsa::whyNoDriver().empty())
    tellUser(hsa::softwareNotice(hsa::whyNoDriver(), Made->Agents.Gpus.front()));

  if (Chosen.Summarizes)
    Made->Totals = std::make_unique<Summary>();
  if (!Chosen.TracePath.empty())
    if (Error Failure = Trace::create(Chosen.TracePath).moveInto(Made->Timeline))
      return Failure;
  if (Error Failure = Hsa.check(
          Hsa.hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &Made->TicksPerSecond),
          "read the rate of HSA's clock"))
    return Failure;
  return Made;
}

Device *Tool::findDevice(hsa_agent_t Agent) {
  auto Found = find_if(
      Devices, [&](const Device &Each) { return Each.Site.Gpu.Agent.handle == Agent.handle; });
  return Found == Devices.end() ? nullptr : &*Found;
}

void Tool::noteKernel(StringRef Name) {
  std::scoped_lock Lock(PatternMutex);
  erase_if(UnusedPatterns, [&](const StackSetting *Each) { return Each->matches(Name); });
}

void Tool::warnAboutUnusedPatterns() {
  std::scoped_lock Lock(PatternMutex);
  for (const StackSetting *Each : UnusedPatterns)
    warnOnce(Each->origin() + " matches no kernel that ran; `headroom inspect` lists their names");
}

} // namespace headroom::hsa_tool
