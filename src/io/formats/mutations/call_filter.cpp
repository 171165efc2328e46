#include "io/formats/mutations/call_filter.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "core/format.hpp"
#include "io/formats/mutations/variant_classes.hpp"

namespace driversweep::io {
namespace {

std::string join_keys(std::span<const std::string> names) {
  return join(names | std::views::transform(to_column_key), " ");
}

/// TCGA's MC3 marks whole-genome-amplified DNA with `wga` and `native_wga_mix`, which are not failures.
constexpr std::string_view passing_filter_keys = "pass passed keep ok wga nativewgamix";
constexpr std::string_view common_filter_keys =
    "germline germlinerisk panelofnormals weakevidence clusteredevents strandbias normalartifact basequal mapqual "
    "slippage contamination haplotype multiallelic orientation fragment position lowevs lowdepth lowqual reject fail "
    "commonvariant commoninexac oxog nonpreferredpair broadponv2 badseq contest bitgt";

}  // namespace

CallFilter::CallFilter(std::span<const std::string> classes, std::span<const std::string> accepted_filters)
    : class_keys_{join_keys(classes)}, accepted_keys_{join_keys(accepted_filters)} {}

Classification CallFilter::parse_class(std::string_view text) const {
  const auto consequence = parse_consequence(text);
  const auto is_listed = [&](std::string_view name) { return is_in_token_list(to_column_key(name), class_keys_); };
  bool is_counted = consequence && consequence->changes_protein;
  if (has_custom_classes()) {
    // "frameshift_variant" does not say whether it is a Frame_Shift_Del or a Frame_Shift_Ins.
    const std::string key{consequence ? consequence->maf_key : ""};
    is_counted = is_listed(text) || std::ranges::any_of(split_tokens(text, "&,;"), is_listed) ||
                 (consequence && (is_listed(key) || (is_listed(key + "del") && is_listed(key + "ins"))));
  }
  if (!consequence)
    return {is_counted ? ClassStatus::counted : ClassStatus::nonstandard, VariantClass::unknown,
            std::numeric_limits<std::uint8_t>::max()};
  return {is_counted ? ClassStatus::counted : ClassStatus::not_counted, consequence->variant_class,
          consequence->severity_rank};
}

Rejection CallFilter::apply_override(std::string_view key, Rejection rejection) const {
  const bool is_accepted = is_in_token_list(key, accepted_keys_) ||
                           (rejection != Rejection::germline && is_in_token_list("all", accepted_keys_));
  return is_accepted ? Rejection::none : rejection;
}

Rejection CallFilter::check_mutation_status(std::string_view text) {
  return mutation_statuses_.get_value(text, [this](std::string_view cell) {
    const std::string key = to_column_key(cell);
    if (key.contains("germline") || is_in_token_list(key, "loh wildtype"))
      return apply_override(key, Rejection::germline);
    return is_in_token_list(key, "uncalled none") ? apply_override(key, Rejection::uncalled) : Rejection::none;
  });
}

Rejection CallFilter::check_validation_status(std::string_view text) {
  return validation_statuses_.get_value(text, [this](std::string_view cell) {
    const std::string key = to_column_key(cell);
    return is_in_token_list(key, "invalid redacted wildtype") ? apply_override(key, Rejection::invalid)
                                                              : Rejection::none;
  });
}

Rejection CallFilter::check_filter(std::string_view text) {
  return filters_.get_value(text, [this](std::string_view cell) {
    const auto is_passing = [this](std::string_view name) {
      const std::string key = to_column_key(name);
      return is_missing(name) || is_in_token_list(key, passing_filter_keys) ||
             apply_override(key, Rejection::failed_filter) == Rejection::none;
    };
    return std::ranges::all_of(split_tokens(cell, ";,"), is_passing) ? Rejection::none : Rejection::failed_filter;
  });
}

DroppedCallCounter::DroppedCallCounter(Input& input)
    : input_{input},
      excluded_class_counter_{input.get_counter("dropped: a class that does not count")},
      nonstandard_counter_{
          input.get_warning_counter("dropped: a class that is not known; to count it, list it in cohort.classes")},
      rejection_counters_{&input.get_counter("dropped: germline, LOH or wild type"),
                          &input.get_warning_counter("dropped: uncalled; see cohort.accepted_filters"),
                          &input.get_warning_counter("dropped: failed validation; see cohort.accepted_filters"),
                          &input.get_warning_counter("dropped: failed a filter; see cohort.accepted_filters")} {}

void DroppedCallCounter::add_class(ClassStatus status, std::string_view text) {
  if (status == ClassStatus::nonstandard) return nonstandard_counter_.add_line(input_.get_line_number());
  excluded_class_counter_.add(text);
}

void DroppedCallCounter::add_rejection(Rejection rejection, std::string_view filter_text) {
  constexpr std::size_t max_listed_count = 100;
  Counter& counter = *rejection_counters_.at(to_index(rejection) - 1);
  counter.add();
  if (rejection != Rejection::failed_filter || listed_filters_.size() == max_listed_count ||
      listed_filters_.find(filter_text))
    return;
  listed_filters_.add(filter_text);
  for (const std::string_view name : split_tokens(filter_text, ";,"))
    if (is_in_token_list(to_column_key(name), common_filter_keys)) counter.add_example(name);
}

}  // namespace driversweep::io
