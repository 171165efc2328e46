#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "diffusion/walk.hpp"

namespace driversweep::diffusion {

/// The row index of a node in a ReducedSystem.
using RowId = std::uint32_t;

/// The walk's linear system (S − (1 − β) W) x = sources, with the low-degree nodes eliminated exactly. They are the
/// majority of an interaction network, and include the pendant paths on which iteration converges slowest. Only the
/// remaining core is solved iteratively. Every row has the form diagonal · x = Σ coupling · x[column] + folded source,
/// and its diagonal is its leak plus its couplings. No value results from a subtraction, so all rounding errors are
/// relative. A component has the same range of rows as of nodes. Its core comes first, by descending row length, and is
/// symmetric; each later row refers only to earlier rows.
struct ReducedSystem {
  explicit ReducedSystem(const Walk& walk);

  [[nodiscard]] RowId get_row_count() const { return static_cast<RowId>(diagonal.size()); }

  std::vector<RowId> row_by_node;  ///< Indexed by Node.
  std::vector<RowId> core_ends;    ///< For each component. No core is empty.
  std::vector<std::uint32_t> offsets{0};
  std::vector<RowId> columns;  ///< Sorted in the core's rows.
  std::vector<double> couplings;
  std::vector<double> diagonal;
  std::vector<double> leak;       ///< At least β times the diagonal.
  std::uint32_t round_count = 0;  ///< No chain of eliminated rows that refer to each other is longer.

  void for_each_entry(RowId row, auto visit) const {
    for (std::uint32_t entry_index = offsets[row]; entry_index < offsets[row + 1]; ++entry_index)
      visit(columns[entry_index], couplings[entry_index]);
  }

  /// Distributes the `source` of the eliminated `row` to its columns. Folding calls it in descending row order.
  void propagate_source(RowId row, double source, auto add) const {
    for_each_entry(row, [&](RowId column, double coupling) { add(column, source * coupling / diagonal[row]); });
  }
};

}  // namespace driversweep::diffusion
