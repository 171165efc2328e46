#pragma once

#include <functional>
#include <string>

#include "driversweep/core/study.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::store {

/// The subset of `study` that a results file stores, keyed by table path.
[[nodiscard]] Tables to_study_tables(const Study& study);

/// to_study_tables() without the bulk tables, which have a row for each mutation, call or edge.
[[nodiscard]] Tables to_summary_tables(const Study& study);

/// Calls `visit(path, block)` for consecutive blocks of rows of each bulk table.
void for_each_bulk_block(const Study& study, const std::function<void(const std::string&, const Table&)>& visit);

/// Inverse of to_study_tables(). Maps gene ids from `stored_genes` to `genes`, which must be a superset.
[[nodiscard]] Study to_study(const Tables& tables, const GeneNames& stored_genes, const GeneNames& genes);

}  // namespace driversweep::store
