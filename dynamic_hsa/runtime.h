// Chooses an HSA runtime as HEADROOM_GPU asks, and starts it.
#pragma once

#include "dynamic_hsa/agents.h"
#include "dynamic_hsa/api.h"

namespace headroom::hsa {

/// A runtime on which hsa_init has succeeded. It is never shut down, as programs may offload until
/// their last destructor. LLVM's plugin, opened afterwards, finds the same library.
struct Runtime {
  Api Hsa;
  /// The library that was opened.
  std::string Library;
  /// For messages only: work goes to either runtime by the same calls.
  bool IsSoftware = false;
  /// Whether there is one GPU, which takes the architecture of the images that are loaded when
  /// agents are first listed. A client that has seen no image yet does well to list them later.
  bool FollowsProgram = false;
  /// Why `auto` passed over the hardware, such as "no ROCm". Empty if it did not.
  std::string NoHardwareReason{};

  /// Fails on a bad setting, and under HEADROOM_GPU=hardware without a GPU. The software
  /// runtime itself prints what is wrong with a list of devices.
  /// LibraryDir is lib/headroom, which holds the soft_hsa folder.
  static llvm::Expected<Runtime> open(llvm::StringRef LibraryDir);

  /// The line to show users about the choice, without the "headroom: " prefix: that `auto` took a
  /// software GPU and why, or that ROCR_VISIBLE_DEVICES hides every GPU. Empty if all is as asked.
  std::string notice(const Agents &Found) const;
};

/// Why this process cannot use a card, as far as the driver's node tells. Empty if it may.
std::string whyNoDriver();

/// Whether HEADROOM_GPU leaves the choice to Headroom.
bool choosesGpu();

/// The line that tells users of that choice, without the "headroom: " prefix.
std::string softwareNotice(llvm::StringRef Reason, const Gpu &Chosen);

} // namespace headroom::hsa
