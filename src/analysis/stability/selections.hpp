#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "analysis/significance/replicate_rows.hpp"
#include "core/table_source.hpp"
#include "driversweep/core/method.hpp"

namespace driversweep::analysis {

/// Adds the row of `selections` that stores the groups of a replicate's point: the concatenated `genes`, followed by
/// the ungrouped ones, and the group `sizes`. There are thousands of null replicates, so their large module sets are
/// stored only if `keep_modules` is true.
void write_selection(Method::ResultKind group_kind, Randomization randomization, const PointResult& point_result,
                     bool keep_modules, Tables& tables);

/// Calls `visit(observed_point, row)` for those of `rows` of `selections` that have an observed point.
void for_each_selection(const TableSource& results, const ReplicateRows& rows,
                        const std::function<void(std::size_t, std::size_t)>& visit);

/// Reads `row` of `selections`, as concatenated genes or as separate groups.
[[nodiscard]] Genes read_selected_genes(const TableSource& results, std::size_t row);
[[nodiscard]] std::vector<Genes> read_selected_groups(const TableSource& results, std::size_t row);

}  // namespace driversweep::analysis
