#pragma once

#include <ranges>
#include <vector>

#include "driversweep/core/study.hpp"

namespace driversweep {

/// For each gene, the ascending ids of the Study::events that alter it.
[[nodiscard]] inline std::vector<std::vector<EventId>> list_events_by_gene(const Study& study) {
  std::vector<std::vector<EventId>> events_by_gene(study.genes.size());
  for (const auto& [index, event] : std::views::enumerate(study.events))
    for (const GeneId gene : event.genes) events_by_gene[to_index(gene)].push_back(static_cast<EventId>(index));
  return events_by_gene;
}

}  // namespace driversweep
