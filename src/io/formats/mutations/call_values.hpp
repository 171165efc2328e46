#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/formats/mutations/call_file.hpp"

namespace driversweep::io {

/// Whether `cell` is a copy-number state in words, such as "Amp", "HOMDEL" or "Shallow Deletion".
[[nodiscard]] bool is_copy_number_label(std::string_view cell);
/// Whether `cell` is a number, a boolean, "WT", or a list of classes, protein changes and copy-number labels.
[[nodiscard]] bool is_call_value(std::string_view cell);

/// A gene of a matrix or table of calls, with the direction that a suffix such as "_AMP" marks.
struct CalledGene {
  GeneId id;
  std::optional<EventKind> direction;
};

[[nodiscard]] std::optional<CalledGene> resolve_called_gene(Input& input, std::string_view name);

/// Collects the values of a matrix or table of calls. Whether a 1 counts depends on all the values: it is a mutation
/// among counts, and a shallow gain, which does not count, on GISTIC's scale.
class CallValues {
 public:
  /// `is_gistic` or `has_counts` is true if the format determines the scale.
  CallValues(const CallFile& file, bool is_gistic, bool has_counts);

  /// Adds the cell in `column` of the current row. Cells that are "0" may be omitted.
  void add_cell(std::size_t column, std::uint32_t sample, const CalledGene& gene);
  /// Adds `count` to the number of cells of `sample`, omitted ones included.
  void count_cells(std::uint32_t sample, std::size_t count) { get_sample(sample).cell_count += count; }
  /// Adds the calls that count. Only a matrix, which omits no zeros, determines who was assayed for copy number.
  void finish(bool is_matrix);

 private:
  struct Call {
    GeneId gene;
    std::optional<EventKind> mark;
    EventKind direction;
    bool is_deep;
  };
  struct SampleValues {
    std::vector<Call> calls;
    std::size_t cell_count = 0;
    std::size_t missing_count = 0;  ///< Includes `empty_count`.
    std::size_t empty_count = 0;
  };

  SampleValues& get_sample(std::uint32_t sample);
  void add_number(double value, std::size_t column, std::uint32_t sample, const CalledGene& gene);
  /// Returns false if `token` is not a class, a protein change or a copy-number label.
  bool add_token(std::string_view token, std::uint32_t sample, const CalledGene& gene);
  void add_call(std::uint32_t sample, const CalledGene& gene, bool is_loss, bool is_deep);
  /// From here on, only deep calls count.
  void set_graded();
  void resolve_scale();

  const CallFile& file_;
  Input& input_;
  std::vector<SampleValues> samples_;
  std::size_t call_count_ = 0;
  std::size_t shallow_count_ = 0;
  bool is_graded_;
  bool has_counts_;
  bool has_twos_ = false;
  bool has_labels_ = false;
  bool has_variants_ = false;  ///< Whether a cell is a class, a protein change or "WT".
  bool has_unmarked_gene_ = false;
  DroppedCallCounter dropped_counter_{input_};
};

}  // namespace driversweep::io
