#pragma once

#include "sweep/execution/channel.hpp"

namespace driversweep::sweep {

/// On every rank except 0: executes assignments until Tag::shutdown arrives.
void run_worker(Channel& channel);

}  // namespace driversweep::sweep
