#pragma once

#include <cstddef>
#include <string_view>

#include "io/formats/input.hpp"

namespace driversweep::io {

/// Collects the cells that a format without a header has no column for. They are notes, such as evidence codes or
/// aliases, only if they do not name genes.
class UnreadCells {
 public:
  explicit UnreadCells(Input& input) : input_{input} {}

  /// Adds the cells of the current row in the columns [first, end), except names that the row has before them.
  void add_cells(std::size_t first, std::size_t end = Cells::all_columns);
  /// Counts the rows with notes in the audit. Rejects the file, with the advice `remedy`, if a quarter of the distinct
  /// names are genes of the inputs read so far, of the aliases or of nearly every study.
  void require_notes(std::string_view remedy);

 private:
  Input& input_;
  NameTable names_;
  std::size_t row_count_ = 0;
};

}  // namespace driversweep::io
