#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string>
#include <string_view>

#include "driversweep/core/error.hpp"
#include "driversweep/io/load_study.hpp"
#include "io/export/audit_text.hpp"
#include "io/text/text.hpp"
#include "support/scratch_files.hpp"

namespace driversweep::test {

/// Splits the fuzzer's bytes into files at "===" lines.
class FuzzInput {
 public:
  FuzzInput(const std::uint8_t* data, std::size_t size) : remaining_{reinterpret_cast<const char*>(data), size} {}

  [[nodiscard]] const std::string& get_directory() const { return files_.get_directory(); }

  std::string_view take_segment() {
    constexpr std::string_view delimiter = "===\n";
    const std::string_view segment = remaining_.substr(0, remaining_.find(delimiter));
    remaining_.remove_prefix(std::min(remaining_.size(), segment.size() + delimiter.size()));
    return segment;
  }

  /// Writes the next segment to file `name` and returns its path; for an empty segment, writes nothing and returns "".
  std::string write_next_file(std::string_view name) {
    const std::string_view content = take_segment();
    return content.empty() ? "" : files_.write_file(name, content);
  }

  void add_file(std::vector<std::string>& paths, std::string_view name) {
    if (std::string path = write_next_file(name); !path.empty()) paths.push_back(std::move(path));
  }

 private:
  std::string_view remaining_;
  ScratchFiles files_;
};

inline bool is_sorted_unique(const auto& values) {
  return std::ranges::adjacent_find(values, std::greater_equal{}) == values.end();
}

/// Checks the Study invariants that the rest of the program assumes.
inline bool is_valid_study(const Study& study) {
  const auto has_valid_rows = [&](const auto& matrix, std::size_t column_count) {
    bool is_valid = matrix.get_row_count() == study.genes.size();
    for (std::size_t gene = 0; is_valid && gene < matrix.get_row_count(); ++gene)
      is_valid = is_sorted_unique(matrix[to_gene_id(gene)]);
    return is_valid && std::ranges::all_of(matrix.entries, [&](auto id) { return to_index(id) < column_count; });
  };
  const auto is_valid_name = [](const std::string& name) { return !name.empty() && io::is_plain_text(name); };
  const auto has_valid_shape = [](const Matrix& matrix) {
    return is_sorted_unique(matrix.rows) && matrix.values.size() == matrix.rows.size() * matrix.columns.size();
  };
  const auto is_printable = [](const AuditEntry& entry) { return io::is_plain_text(entry.item + entry.examples); };
  return has_valid_rows(study.cohort.altered, study.samples.size()) &&
         study.cohort.get_sample_count() == study.samples.size() &&
         study.event_samples.get_row_count() == study.events.size() && std::ranges::is_sorted(study.mutations) &&
         std::ranges::all_of(
             study.networks,
             [&](auto& variant) { return has_valid_rows(variant.network.neighbours, study.genes.size()); }) &&
         std::ranges::all_of(study.genes.get_all(), is_valid_name) &&
         std::ranges::all_of(study.samples.get_all(), is_valid_name) &&
         std::ranges::all_of(study.pathway_inputs.pathways,
                             [](auto& pathway) { return is_sorted_unique(pathway.genes); }) &&
         std::ranges::all_of(study.pathway_inputs.mirnas.attributes, has_valid_shape) &&
         has_valid_shape(study.expression.matrix) && std::ranges::all_of(study.audit, is_printable);
}

/// Aborts unless `files` produce a valid study or an InputError.
inline int check_study_loading(const io::InputFiles& files) {
  try {
    const Study study = io::load_study(files);
    if (!is_valid_study(study) || io::format_audit(study.audit).empty() != study.audit.empty()) std::abort();
  } catch (const InputError& error) {
    if (!io::is_plain_text(error.what())) std::abort();
  }
  return 0;
}

}  // namespace driversweep::test
