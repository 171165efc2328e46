#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "driversweep/core/study.hpp"

namespace driversweep::io {

/// The cohort's name in the audit.
inline constexpr const char* cohort_label = "cohort";

/// Counts one kind of event. Retains the bytewise smallest examples, so the result is independent of line order.
class Counter {
 public:
  Counter(std::string input, std::string item, bool is_warning);

  void add(std::size_t count = 1) { entry_.count += static_cast<std::int64_t>(count); }
  /// Counts one event; `example` must not be a sample's name.
  void add(std::string_view example) {
    add();
    add_example(example);
  }
  void add_example(std::string_view example);
  /// Counts one row whose cell may hold anything, such as a shifted sample name; the example is its line number.
  void add_line(std::size_t line_number);

  [[nodiscard]] std::size_t get_count() const { return static_cast<std::size_t>(entry_.count); }
  [[nodiscard]] bool matches_item(std::string_view input, std::string_view item) const;
  [[nodiscard]] AuditEntry to_entry() const;

 private:
  AuditEntry entry_;
  std::vector<std::string> examples_;
};

/// Records how the inputs were processed, with one counter per (input, item) pair. An item is displayed after its count
/// and may start with singular and plural forms: "{row has|rows have} no gene". Items and input labels are program
/// text: text from a file belongs in the examples.
class Audit {
 public:
  /// Returned references are valid for the lifetime of the audit.
  Counter& get_counter(std::string_view input, std::string_view item) {
    return find_or_add_counter(input, item, false);
  }
  Counter& get_warning_counter(std::string_view input, std::string_view item) {
    return find_or_add_counter(input, item, true);
  }
  /// Returns the counter of rows read, which is listed first for `input`.
  Counter& get_row_counter(std::string_view input, std::string_view format);
  /// Adds an entry that is displayed even if its count is 0.
  void add_entry(AuditEntry entry) { explicit_entries_.push_back(std::move(entry)); }

  /// Returns the entries grouped by input, omitting counters with a count of 0 and examples that satisfy `is_private`.
  [[nodiscard]] std::vector<AuditEntry> get_entries(const std::function<bool(std::string_view)>& is_private) const;

 private:
  Counter& find_or_add_counter(std::string_view input, std::string_view item, bool is_warning);

  std::deque<Counter> counters_;
  std::vector<AuditEntry> explicit_entries_;
};

}  // namespace driversweep::io
