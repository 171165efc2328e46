#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/formats/mutations/read_mutations.hpp"

namespace driversweep::io {

/// The arguments of a format's reader.
struct CallFile {
  Input& input;
  const Source& source;
  CallOptions options;
  Calls& calls;

  /// The kind of a call whose notation gives none.
  [[nodiscard]] EventKind get_default_event_kind() const {
    return options.kind == CallKind::any ? EventKind::mutation : EventKind::copy_number;
  }
  /// Returns the sample named after the file, without extensions such as ".vep.vcf.gz".
  [[nodiscard]] std::optional<std::uint32_t> resolve_file_sample() const;
  [[noreturn]] void reject_format(std::string_view reason) const;
};

/// Whether `name` is what a variant caller writes where it does not know the tumour's name.
[[nodiscard]] inline bool is_placeholder_sample(std::string_view name) {
  if (name.size() == 11) return name.starts_with('_') && equals_ignore_case(name, "__unknown__");
  return (name.size() == 5 || name.size() == 6) && !is_digit(name.back()) &&
         is_in_token_list(to_lower_case(name), "tumor tumour sample");
}
/// Whether `row` is a header such as "sample genes" or "sample gene1 gene2".
[[nodiscard]] bool is_sample_lines_header(const HeadRow& row);

/// Reads a VCF, whose `input` is read by lines.
void read_vcf(const CallFile& file);

// Each reader returns false, without consuming rows, if the file is not in its format.

bool read_gistic_peaks(const CallFile& file);
/// A header such as "sample genes", then one sample and its genes on each line.
bool read_headed_sample_lines(const CallFile& file);
/// One row per alteration: a MAF or another tool's table of mutations, fusions or calls.
bool read_alteration_table(const CallFile& file);
bool read_call_matrix(const CallFile& file);
/// One sample and its genes on each line, without a header. Rejects a file in which some cell is not a gene.
bool read_sample_lines(const CallFile& file);

/// Reads rows of a sample, a gene and a call, below a header that is already set.
bool read_call_table(const CallFile& file, bool has_class_column);

}  // namespace driversweep::io
