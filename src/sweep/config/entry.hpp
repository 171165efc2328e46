#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace driversweep::sweep {

/// A value from a sweep file or a flag, with its source location. A scalar is stored as text and parsed according to
/// its key, so files and flags share their validation. An invalid entry throws InputError.
struct Entry {
  enum class Kind : std::uint8_t { scalar, list, section, inline_table };

  Kind kind = Kind::section;
  std::string name{};             ///< Such as "beta".
  std::string key{};              ///< Such as "cohort.mutations".
  std::string value{};            ///< A scalar's text.
  std::vector<Entry> children{};  ///< In source order.
  std::string source{};           ///< The file, or the flag.
  std::size_t line = 0;
  bool is_from_flag = false;

  [[nodiscard]] bool is_table() const { return kind == Kind::section || kind == Kind::inline_table; }
  [[noreturn]] void throw_error(const std::string& message) const;

  [[nodiscard]] const std::string& get_text() const;
  [[nodiscard]] double parse_real() const;
  [[nodiscard]] std::int64_t parse_integer(std::int64_t minimum, std::int64_t maximum) const;
  [[nodiscard]] bool parse_boolean() const;
  /// The items of a list; for any other kind, this entry alone.
  [[nodiscard]] std::span<const Entry> get_items() const;
  /// A table's entries.
  [[nodiscard]] std::span<const Entry> get_members() const;
  /// Null if the table has no member `member_name`.
  [[nodiscard]] const Entry* find(std::string_view member_name) const;
  /// Rejects any key not in `allowed_keys`, suggesting the closest match.
  void validate_keys(std::span<const std::string> allowed_keys) const;

  /// Returns the member `member_name`, adding an empty section if it is absent. If this entry is a scalar file name, it
  /// becomes `{ file = ... }`, so that a flag can add a column to it.
  Entry& get_or_add_member(const std::string& member_name, const std::string& flag);
  /// Sets this entry to the `arguments` of `flag`.
  void assign(std::span<const std::string> arguments, const std::string& flag);
  /// Merges sections recursively; any other member of `other` replaces the member with the same name.
  void merge_overrides(const Entry& other);
};

/// Parses a TOML document. `path` is used in error messages.
[[nodiscard]] Entry parse_document(std::string_view toml, const std::string& path);

/// Parses `section.key=value` as a document. A value that is not valid TOML is treated as a string.
[[nodiscard]] Entry parse_assignment(const std::string& assignment, const std::string& flag);

/// `text` as a TOML string.
[[nodiscard]] std::string quote_toml_string(const std::string& text);

}  // namespace driversweep::sweep
