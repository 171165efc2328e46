#pragma once

#include <iosfwd>
#include <string>

#include "driversweep/core/names.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::io {

/// Formats `cell` as plain text: numbers with round-trip precision, genes separated by spaces, and a missing value as
/// an empty string.
[[nodiscard]] std::string format_cell(const Cell& cell, const GeneNames& genes = {});

/// Writes `table` as TSV; pass `include_header = false` to continue an earlier block. Text that a spreadsheet would
/// evaluate as a formula is prefixed with an apostrophe; text containing a tab, newline or double quote is quoted.
/// `genes` is required only for gene-list columns.
void write_tsv(std::ostream& out, const Table& table, const GeneNames& genes = {}, bool include_header = true);

/// Writes one GMT line per row of a table of modules or pairs: a name such as `METHOD_point3_module1`, the row's
/// other cells as the description, and the genes. Without a `point` column, names use the row number; `row_offset` is
/// the number of rows written before this block.
void write_gmt(std::ostream& out, const Table& table, const GeneNames& genes, std::size_t row_offset = 0);

}  // namespace driversweep::io
