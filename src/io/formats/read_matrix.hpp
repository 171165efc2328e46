#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "io/formats/input.hpp"

namespace driversweep::io {

/// Returns the index of the row with the given name, or nullopt to skip the row.
using RowIndexLookup = std::function<std::optional<std::uint32_t>(Input&, std::string_view)>;

/// Reads a numeric matrix with its rows in file order: pass it to reindex_rows.
[[nodiscard]] Matrix read_matrix(LoadContext& context, const Source& source, const RowIndexLookup& find_row_index);
[[nodiscard]] Matrix read_gene_matrix(LoadContext& context, const Source& source);

/// Maps row id r to new_indices[r], sorts the rows, and averages rows with equal ids, ignoring missing values.
void reindex_rows(Matrix& matrix, std::span<const std::uint32_t> new_indices);

/// Concatenates the columns of `matrices`, which must be reindexed, over the union of their rows.
[[nodiscard]] Matrix join_columns(std::vector<Matrix> matrices);

}  // namespace driversweep::io
