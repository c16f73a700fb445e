// Faults in words.
#pragma once

#include "code_object/source_map.h"
#include "emulator/machine/fault.h"
#include "include/diagnostics.h"
#include "support/timeout.h"

#include <string>

namespace headroom::soft_hsa {

/// Such as "a null pointer" or "0 bytes past an allocation of 8000 bytes".
std::string describePlace(const diagnostics::Place &Where, uint64_t Address, uint64_t Size);

/// The phrase for diagnostics::Fault::Summary.
std::string summarizeFault(const emulator::Fault &Raw, const diagnostics::Place &Where,
                           const hsa_kernel_dispatch_packet_t &Packet, Seconds TimeLimit);

/// The warning for a kernel that is still running.
std::string explainStall(const diagnostics::Fault &Stall, const SourceMap &Code,
                         const KernelInfo &Kernel);

/// The whole message, for a client that explains nothing itself. Report has a refusal or a failure.
/// Code and Kernel are null if the packet names no kernel.
std::string explainReport(const diagnostics::KernelReport &Report, const SourceMap *Code,
                          const KernelInfo *Kernel);

} // namespace headroom::soft_hsa
