#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/study/name_rules.hpp"
#include "io/text/name_table.hpp"

namespace driversweep::io {

/// Interns names of one kind, such as genes, numbered in insertion order. The normalizer runs once per distinct
/// spelling and must be idempotent.
class NameDictionary {
 public:
  struct Entry {
    std::uint32_t number = 0;  ///< Undefined if the name is dropped.
    NameStatus status = NameStatus::retained;
  };

  /// The names in bytewise order; `sorted_indices[number]` is a name's index in `names`.
  struct SortedNames {
    std::vector<std::string> names;
    std::vector<std::uint32_t> sorted_indices;
  };

  NameDictionary(std::string kind, std::function<NormalizedName(std::string_view)> normalizer)
      : kind_{std::move(kind)}, normalizer_{std::move(normalizer)} {}

  [[nodiscard]] const std::string& get_kind() const { return kind_; }
  [[nodiscard]] const NameTable& get_names() const { return names_; }
  [[nodiscard]] SortedNames get_sorted_names() const;

  /// Throws InputError, without a file path, if `text` is not a valid name or limits::max_name_count is exceeded.
  [[gnu::always_inline]] Entry look_up(std::string_view text) {
    if (const std::uint32_t number = names_.find_number(text); number != no_number)
      return {number, traits_[number].status};
    return look_up_spelling(text);
  }

  /// Returns the number of `text` if it is a known name that no reader splits, shortens or takes for a date, and
  /// otherwise `no_number`.
  [[nodiscard, gnu::always_inline]] std::uint32_t find_literal_name(std::string_view text) const {
    const std::uint32_t number = names_.find_number(text);
    return number != no_number && traits_[number].is_literal ? number : no_number;
  }

 private:
  struct NameTraits {
    NameStatus status;  ///< For input that is already normalized.
    bool is_literal;
  };

  Entry look_up_spelling(std::string_view text);
  void validate_new_name(std::string_view text) const;

  std::string kind_;
  std::function<NormalizedName(std::string_view)> normalizer_;
  NameTable names_;
  std::vector<NameTraits> traits_;  ///< Parallel to names_.
  NameTable spellings_;             ///< Texts that the normalizer changes or drops.
  std::vector<Entry> entries_;      ///< Parallel to spellings_.
};

}  // namespace driversweep::io
