#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "report/privacy_filter.hpp"

namespace driversweep::report {

/// The data of a page: an overview, which the browser parses on load, and as many packs as fit in `max_bytes`. A pack
/// is a set of tables that is decompressed on demand.
class PageData {
 public:
  /// Parameter values need high precision, while the scores of thousands of modules must be compact.
  static constexpr int fine_digit_count = 6;
  static constexpr int coarse_digit_count = 4;

  /// to_json_text() returns at most `max_bytes` bytes, unless `overview` alone exceeds that. Every table
  /// passes `filter`, which must outlive this object.
  PageData(const Tables& overview, std::size_t max_bytes, const PrivacyFilter& filter);

  /// Adds or replaces the pack `name`. Returns false, and changes nothing, if it does not fit.
  bool add_pack(const std::string& name, const Tables& tables, int digit_count = coarse_digit_count);

  /// Adds a note on omitted data. `is_severe` is true if entire points or tables are missing.
  void add_limit_note(const std::string& message, bool is_severe);

  [[nodiscard]] std::string to_json_text() &&;

 private:
  const PrivacyFilter& filter_;
  Tables overview_;
  std::map<std::string, std::string> packs_;
  std::size_t free_bytes_;
};

}  // namespace driversweep::report
