#pragma once

#include <span>

#include "core/table_source.hpp"
#include "driversweep/core/method.hpp"

namespace driversweep::analysis {

/// Computes the tables that aggregate over points: `significance`, `support`, `stability`, `sensitivity`, `genes`,
/// `consensus_modules` and `auroc`. Empty tables are omitted. Replicates are streamed, and any task may be missing from
/// `results`.
[[nodiscard]] Tables analyse_results(const TableSource& results, const Study& study, std::span<const Method> methods);

}  // namespace driversweep::analysis
