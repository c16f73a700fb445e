// Gives a launch its stack, within the scratch that its device has left.
#pragma once

#include "plugin/submit/device.h"

namespace headroom::plugin {

/// Planned has its kernel, grid and need. This sets its stack and scratch, and lowers its teams if
/// that is allowed and needed. The error gives the limit, and does not name the kernel.
llvm::Error planStack(Launch &Planned, Device &On, bool MayHaveFewerTeams, bool HasTeamsClause);

/// Warns, unless HasWarned, if that has cost the launch much of its stack, or teams that it asked
/// for. TeamsOfClause is 0 without a num_teams clause.
void warnAboutShortage(const Launch &Planned, uint32_t TeamsOfClause, std::atomic_flag &HasWarned);

} // namespace headroom::plugin
