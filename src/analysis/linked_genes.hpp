#pragma once

#include <span>
#include <string>

#include "driversweep/core/study.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::analysis {

/// The table `linked_genes`: a row for each of `genes` that owes at least half of its altered samples to a copy-number
/// event that it shares with a more often altered neighbour.
[[nodiscard]] Table build_linked_genes_table(const Study& study, std::span<const GeneId> genes);

/// Names the events behind `genes` according to the table `linked_genes`, one line for each event.
[[nodiscard]] std::string format_linked_genes(const Table& linked_genes, std::span<const GeneId> genes,
                                              const GeneNames& names);

}  // namespace driversweep::analysis
