#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/formats/mutations/table_columns.hpp"

namespace driversweep::io {

/// Finds the sample of each row in a table of alterations, and records its assay, patient and cancer type.
class RowSamples {
 public:
  /// `columns` must outlive this object.
  RowSamples(const CallFile& file, const TableColumns& columns) : file_{file}, columns_{columns} {}

  /// Marks the sample of a file that names none, which is in the cohort even if the file has no rows.
  void mark_file_sample();
  /// Marks the samples of `cells` if they are a MAF's "#sequenced_samples" line.
  void read_sequenced_samples(const Cells& cells);
  /// Returns the sample of the current row, or `no_number` if the row is dropped.
  std::uint32_t resolve_row_sample();

 private:
  std::uint32_t get_file_sample();
  std::uint32_t resolve_unnamed_sample();
  /// `name`, such as "TUMOR", resolved to `sample`.
  std::uint32_t resolve_placeholder(std::string_view name, std::uint32_t sample);
  void mark_sample(std::uint32_t sample);
  void record_annotations(std::uint32_t sample);

  const CallFile& file_;
  const TableColumns& columns_;
  std::optional<std::uint32_t> file_sample_;  ///< Nullopt until it is resolved.
  std::size_t repeated_header_count_ = 0;
};

}  // namespace driversweep::io
