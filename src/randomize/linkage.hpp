#pragma once

#include <vector>

#include "driversweep/core/study.hpp"

namespace driversweep::randomize {

/// For each of Study::events, the first event of its block. The copy-number events of one chromosome form a block, and
/// every other event is a block by itself. A copy-number event without a chromosome joins the other copy-number events
/// of its genes, and the events with which its calls correlate at 0.3 or more. No block has two chromosomes.
[[nodiscard]] std::vector<EventId> find_linked_events(const Study& study);

}  // namespace driversweep::randomize
