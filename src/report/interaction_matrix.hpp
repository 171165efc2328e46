#pragma once

#include <cstddef>

#include "driversweep/core/table.hpp"

namespace driversweep::report {

inline constexpr std::size_t max_matrix_gene_count = 50;

/// The rows that the interaction matrix draws for the first cohort of the table `interactions`: all pairs among the
/// first `max_matrix_gene_count` genes of its rows, which have the significant pairs first. Adds the column
/// `tested_pairs`, the cohort's row count.
[[nodiscard]] Table select_matrix_pairs(const Table& interactions);

}  // namespace driversweep::report
