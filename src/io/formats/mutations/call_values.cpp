#include "io/formats/mutations/call_values.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

#include "io/formats/gene_cells.hpp"
#include "io/formats/matrix_layout.hpp"
#include "io/formats/mutations/variant_classes.hpp"

namespace driversweep::io {
namespace {

constexpr std::string_view amplification_keys = "amp amplification amplified highlevelamplification deepamp";
constexpr std::string_view deletion_keys = "del deletion deleted homdel deepdel deepdeletion homozygousdeletion";
/// A table with these labels grades its calls. One with only "gain" and "loss" lists alterations, all of which count.
constexpr std::string_view shallow_keys =
    "hetloss shallowamp shallowdel shallowdeletion heterozygousdeletion hemizygousdeletion";
constexpr std::string_view neutral_keys = "neutral diploid";

bool is_wild_type(std::string_view cell) { return is_in_token_list(to_column_key(cell), "wt wildtype"); }

bool is_call_token(std::string_view token) {
  return is_wild_type(token) || is_copy_number_label(token) || !classify_protein_change(token).empty() ||
         parse_consequence(token);
}

/// Splits at spaces only what is not one term, such as "Deep Deletion".
std::vector<std::string_view> split_call_tokens(std::string_view cell) {
  std::vector<std::string_view> tokens;
  for (const std::string_view token : split_tokens(cell, ";,|"))
    tokens.append_range(!token.contains(' ') || is_copy_number_label(token) || parse_consequence(token)
                            ? std::vector{token}
                            : split_tokens(token));
  return tokens;
}

}  // namespace

bool is_copy_number_label(std::string_view cell) {
  const std::string key = to_column_key(cell);
  return std::ranges::any_of(
      std::array{amplification_keys, deletion_keys, shallow_keys, neutral_keys, std::string_view{"gain loss"}},
      [&](std::string_view keys) { return is_in_token_list(key, keys); });
}

bool is_call_value(std::string_view cell) {
  return is_matrix_value(cell) || (!cell.empty() && std::ranges::all_of(split_call_tokens(cell), is_call_token));
}

std::optional<CalledGene> resolve_called_gene(Input& input, std::string_view name) {
  const auto direction = strip_event_suffix(name);
  return input.resolve_measured_gene(name).transform([&](GeneId gene) { return CalledGene{gene, direction}; });
}

CallValues::CallValues(const CallFile& file, bool is_gistic, bool has_counts)
    : file_{file}, input_{file.input}, is_graded_{is_gistic}, has_counts_{has_counts} {}

CallValues::SampleValues& CallValues::get_sample(std::uint32_t sample) {
  if (sample >= samples_.size()) samples_.resize(sample + std::size_t{1});
  return samples_[sample];
}

void CallValues::add_cell(std::size_t column, std::uint32_t sample, const CalledGene& gene) {
  const std::string_view cell = input_[column];
  if (cell == "1" || cell == "-1") return add_number(cell.size() == 1 ? 1 : -1, column, sample, gene);
  if (const double value = parse_number(cell, input_.get_separator() == ';'); std::isfinite(value))
    return add_number(value, column, sample, gene);
  if (equals_ignore_case(cell, "true")) return add_number(1, column, sample, gene);
  if (equals_ignore_case(cell, "false")) return;
  if (is_missing(cell) || is_number(cell)) {
    (void)input_.get_number(column);  // Rejects "1,234".
    ++get_sample(sample).missing_count;
    get_sample(sample).empty_count += cell.empty() ? 1 : 0;
    return;
  }
  for (const std::string_view token : split_call_tokens(cell))
    if (!add_token(token, sample, gene))
      input_.reject_row(
          std::format("\"{}\" in column {} is not a call; write a number, a class, a protein change, WT or NA",
                      sanitize_text(token), column + 1));
}

void CallValues::add_number(double value, std::size_t column, std::uint32_t sample, const CalledGene& gene) {
  constexpr double max_mutation_count = 1000;
  if (value == 0) return;
  const bool is_count = value > 2 && value <= max_mutation_count && value == std::floor(value);
  const bool is_deep = std::abs(value) == 2 || value == -1.5;
  has_counts_ = has_counts_ || is_count;
  has_twos_ = has_twos_ || value == 2;
  if (value < 0 || (is_deep && file_.options.kind != CallKind::any)) set_graded();
  if ((!is_count && !is_deep && std::abs(value) != 1) ||
      (has_counts_ && (is_graded_ || file_.options.kind != CallKind::any)))
    input_.reject_row(std::format(
        "{} in column {} is not a call on the scale of the other values; continuous values and copy counts cannot be "
        "read as alterations: give GISTIC's thresholded calls, from -2 to 2, or mutations as counts",
        sanitize_text(input_[column]), column + 1));
  add_call(sample, gene, value < 0, is_deep || is_count);
}

bool CallValues::add_token(std::string_view token, std::uint32_t sample, const CalledGene& gene) {
  if (is_copy_number_label(token)) {
    const std::string key = to_column_key(token);
    const bool is_amplification = is_in_token_list(key, amplification_keys);
    has_labels_ = true;
    if (key != "gain" && key != "loss") set_graded();
    if (!is_in_token_list(key, neutral_keys))
      add_call(sample, gene, !is_amplification && key != "gain",
               is_amplification || is_in_token_list(key, deletion_keys));
    return true;
  }
  has_variants_ = true;
  if (is_wild_type(token)) return true;
  const std::string_view protein_class = classify_protein_change(token);
  const std::string_view class_name = protein_class.empty() ? token : protein_class;
  const Classification variant = file_.calls.filter.classify_variant(class_name);
  if (variant.status == ClassStatus::nonstandard) return false;
  const Mutation record{
      .gene = gene.id, .codon = protein_class.empty() ? 0 : parse_codon(token), .variant_class = variant.variant_class};
  if (variant.status == ClassStatus::counted) {
    file_.calls.add_mutation(input_, file_.calls[sample], record);
    return true;
  }
  dropped_counter_.add_class(variant.status, class_name);
  if (variant.variant_class == VariantClass::silent) file_.calls.add_record(input_, file_.calls[sample], record);
  return true;
}

void CallValues::add_call(std::uint32_t sample, const CalledGene& gene, bool is_loss, bool is_deep) {
  has_unmarked_gene_ = has_unmarked_gene_ || !gene.direction;
  shallow_count_ += is_deep ? 0 : 1;
  if (is_graded_ && !is_deep) return;
  input_.check_limit(++call_count_, limits::max_alteration_count, "alterations");
  get_sample(sample).calls.push_back(
      {gene.id, gene.direction, is_loss ? EventKind::deletion : EventKind::amplification, is_deep});
}

void CallValues::set_graded() {
  if (std::exchange(is_graded_, true)) return;
  for (SampleValues& sample : samples_)
    call_count_ -= std::erase_if(sample.calls, [](const Call& call) { return !call.is_deep; });
}

/// Values of only 0, 1 and 2 are GISTIC's or counts. Real copy number has losses wherever it has many gains, and
/// counts are mostly 1.
void CallValues::resolve_scale() {
  constexpr std::size_t max_gain_count = 20;
  if (!has_twos_ || has_counts_ || is_graded_) return;
  if (shallow_count_ > max_gain_count || 2 * shallow_count_ > call_count_ + 1)
    input_.reject_file(
        "the values are 0, 1 and 2, which may be mutation counts or GISTIC's calls; write each count above 0 as 1, or "
        "give the file as cohort.copy_number");
  input_
      .get_warning_counter(
          "{value of 1 does|values of 1 do} not count: a 2 marks the scale as GISTIC's; give mutations as 0 and 1")
      .add(shallow_count_);
  set_graded();
}

void CallValues::finish(bool is_matrix) {
  resolve_scale();
  const bool has_directions = is_graded_ || has_labels_;
  const bool is_all_marked = call_count_ > 0 && !has_unmarked_gene_;
  const bool is_copy_assay = !has_variants_ && (has_directions || is_all_marked || file_.options.kind != CallKind::any);
  Counter& missing_counter = input_.get_counter("{value is|values are} missing, and taken as not altered");
  for (auto [sample, values] : std::views::enumerate(samples_)) {
    // Among words, an empty cell means no alteration.
    const std::size_t missing_count = values.missing_count - (has_variants_ || has_labels_ ? values.empty_count : 0);
    if (values.cell_count == 0) continue;
    if (is_matrix && missing_count == values.cell_count) {
      input_.get_counter("{sample|samples} dropped: every value is missing").add();
      continue;
    }
    missing_counter.add(missing_count);
    SampleCalls& sample_calls = file_.calls[static_cast<std::uint32_t>(sample)];
    bool& is_in_copy_assay = is_matrix ? sample_calls.is_in_copy_matrix : sample_calls.is_in_copy_list;
    (is_copy_assay ? is_in_copy_assay : sample_calls.is_sequenced) = true;
    for (const Call& call : std::exchange(values.calls, {}))
      file_.calls.add_call(input_, sample_calls,
                           has_directions ? call.direction : call.mark.value_or(file_.get_default_event_kind()),
                           call.gene);
  }
  if (is_graded_) input_.get_counter("{value does|values do} not count: shallow gain or loss").add(shallow_count_);
  if (has_variants_) return input_.finish("classes or protein changes");
  if (has_labels_) return input_.finish("copy-number labels");
  if (is_graded_) return input_.finish("GISTIC calls");
  input_.finish(has_counts_ ? "mutation counts" : "calls of 0 and 1");
}

}  // namespace driversweep::io
