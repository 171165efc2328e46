#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driversweep/core/mutation.hpp"
#include "io/formats/input.hpp"

namespace driversweep::io {

enum class ClassStatus : std::uint8_t { counted, not_counted, nonstandard };

struct Classification {
  ClassStatus status = ClassStatus::counted;
  VariantClass variant_class = VariantClass::unknown;
  std::uint8_t severity_rank = 0;  ///< As in Consequence; 255 for a nonstandard class.
};

/// Why a row is not a somatic call.
enum class Rejection : std::uint8_t { none, germline, uncalled, invalid, failed_filter };

/// Memoizes a function of a cell's text, for columns with few distinct values.
template <class Value>
class CellCache {
 public:
  [[gnu::always_inline]] Value get_value(std::string_view text, const auto& compute_value) {
    const std::uint32_t index = texts_.find_number(text);
    return index != no_number ? values_[index] : add_value(text, compute_value);
  }

 private:
  [[gnu::noinline]] Value add_value(std::string_view text, const auto& compute_value) {
    constexpr std::size_t max_entry_count = 1000;
    if (texts_.size() == max_entry_count || text.size() > limits::max_name_bytes) return compute_value(text);
    texts_.add(text);
    return values_.emplace_back(compute_value(text));
  }

  NameTable texts_;
  std::vector<Value> values_;
};

/// Decides which calls count, from `cohort.classes` and `cohort.accepted_filters`.
class CallFilter {
 public:
  CallFilter() = default;
  CallFilter(std::span<const std::string> classes, std::span<const std::string> accepted_filters);

  [[nodiscard]] bool has_custom_classes() const { return !class_keys_.empty(); }
  [[gnu::always_inline]] Classification classify_variant(std::string_view text) {
    return classes_.get_value(text, [this](std::string_view cell) { return parse_class(cell); });
  }
  /// Each takes the cell of the column that it names.
  Rejection check_mutation_status(std::string_view text);
  Rejection check_validation_status(std::string_view text);
  Rejection check_filter(std::string_view text);

 private:
  [[nodiscard]] Classification parse_class(std::string_view text) const;
  /// Returns Rejection::none if the user accepts `key`, and otherwise `rejection`.
  [[nodiscard]] Rejection apply_override(std::string_view key, Rejection rejection) const;

  std::string class_keys_;     ///< Space-separated; empty for the protein-changing classes.
  std::string accepted_keys_;  ///< Space-separated.
  CellCache<Classification> classes_;
  CellCache<Rejection> mutation_statuses_;
  CellCache<Rejection> validation_statuses_;
  CellCache<Rejection> filters_;
};

/// Counts the dropped calls of one input by reason. Examples are only known terms, since a shifted row may put a
/// sample's name in any column.
class DroppedCallCounter {
 public:
  explicit DroppedCallCounter(Input& input);

  /// `text` is the class of a call whose `status` is not `counted`.
  void add_class(ClassStatus status, std::string_view text);
  /// `filter_text` is the FILTER cell, if any.
  void add_rejection(Rejection rejection, std::string_view filter_text);

 private:
  Input& input_;
  Counter& excluded_class_counter_;
  Counter& nonstandard_counter_;
  std::array<Counter*, 4> rejection_counters_;  ///< In the order of Rejection, without `none`.
  NameTable listed_filters_;
};

}  // namespace driversweep::io
