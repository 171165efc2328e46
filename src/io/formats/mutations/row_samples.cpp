#include "io/formats/mutations/row_samples.hpp"

#include <format>
#include <utility>

namespace driversweep::io {

void RowSamples::mark_file_sample() {
  if (columns_.sample == absent_column && columns_.extra == absent_column && get_file_sample() != no_number)
    mark_sample(get_file_sample());
}

void RowSamples::read_sequenced_samples(const Cells& cells) {
  constexpr std::string_view tag = "#sequenced_samples";
  if (!equals_ignore_case(cells[0].substr(0, tag.size()), tag)) return;
  Counter& listed_counter = file_.input.get_counter("{sample|samples} listed as sequenced");
  for (std::size_t column = 0; column < cells.size(); ++column) {
    for (const std::string_view name :
         split_tokens(column == 0 ? cells[0].substr(tag.size()) : cells[column], ": \t,")) {
      if (const auto sample = file_.input.resolve_sample(name)) file_.calls[*sample].is_sequenced = true;
      listed_counter.add();
    }
  }
}

std::uint32_t RowSamples::resolve_row_sample() {
  Input& input = file_.input;
  const std::string_view name = get_table_cell(input, columns_, columns_.sample, "IND");
  std::uint32_t sample = no_number;
  if (name.empty() && columns_.sample == absent_column) {
    sample = resolve_unnamed_sample();
  } else if (columns_.format->has_normal_rows && to_lower_case(name).contains("normal")) {
    input.get_counter("dropped: normal tissue or control").add();
  } else {
    sample = input.resolve_number(input.get_context().samples, name);
    if (is_placeholder_sample(name)) sample = resolve_placeholder(name, sample);
  }
  if (sample == no_number) return sample;
  mark_sample(sample);
  if (columns_.patient != absent_column || columns_.cancer_type != absent_column) record_annotations(sample);
  return sample;
}

std::uint32_t RowSamples::get_file_sample() {
  if (!file_sample_) file_sample_ = file_.resolve_file_sample().value_or(no_number);
  return *file_sample_;
}

std::uint32_t RowSamples::resolve_unnamed_sample() {
  if (get_table_cell(file_.input, columns_, columns_.zygosity, "ZYG").contains(':'))
    file_.input.reject_row("ZYG lists several samples; run VEP with --individual all in place of --individual_zyg");
  return get_file_sample();
}

std::uint32_t RowSamples::resolve_placeholder(std::string_view name, std::uint32_t sample) {
  Calls& calls = file_.calls;
  const std::size_t repeated_header_count = file_.input.get_line_counts().repeated_header_count;
  if (file_.options.is_in_directory && repeated_header_count == 0) return get_file_sample();
  calls.maf_count += repeated_header_count - std::exchange(repeated_header_count_, repeated_header_count);
  if (calls.placeholder_maf_number != 0 && calls.placeholder_maf_number != calls.maf_count)
    file_.input.reject_row(
        std::format("the sample is called {} here and in an earlier file, which would merge two patients; put each "
                    "patient's name in Tumor_Sample_Barcode, or give the directory of per-sample files",
                    name));
  calls.placeholder_maf_number = calls.maf_count;
  return sample;
}

void RowSamples::mark_sample(std::uint32_t sample) {
  if (columns_.format->is_fusion_table) return;
  SampleCalls& sample_calls = file_.calls[sample];
  (file_.options.kind == CallKind::any ? sample_calls.is_sequenced : sample_calls.is_in_copy_list) = true;
}

void RowSamples::record_annotations(std::uint32_t sample) {
  file_.input.get_context().record_patient(sample, file_.input[columns_.patient]);

  const std::string_view type = file_.input[columns_.cancer_type].substr(0, limits::max_name_bytes);
  if (is_missing(type)) return;
  std::string& stored_type = file_.calls.cancer_types.try_emplace(sample, type).first->second;
  if (!equals_ignore_case(stored_type, type)) return stored_type.clear();
  if (type < stored_type) stored_type = type;  // The spelling must not depend on the row order.
}

}  // namespace driversweep::io
