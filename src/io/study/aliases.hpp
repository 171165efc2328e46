#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "driversweep/core/mutation.hpp"
#include "io/text/name_table.hpp"

namespace driversweep::io {

/// HGNC's approved symbols, and the ids and other names that stand for them. All names are in upper case.
class Aliases {
 public:
  /// In descending priority, where one name is of several kinds.
  enum class Kind : std::uint8_t { id, previous_symbol, alias };

  /// Returns the number by which add_alias refers to `symbol`.
  std::uint32_t add_symbol(std::string_view symbol, Chromosome chromosome);
  void add_alias(std::string_view name, Kind kind, std::uint32_t symbol);

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  /// Returns the symbol for `name`; empty if `name` is approved, unknown or claimed by several symbols.
  [[nodiscard]] std::string_view find_symbol(std::string_view name) const;
  /// Returns nullopt unless `name` is an approved symbol, and 0 for one without a chromosome.
  [[nodiscard]] std::optional<Chromosome> find_chromosome(std::string_view name) const;
  /// Returns the number of previous symbols and aliases that several symbols claim.
  [[nodiscard]] std::size_t count_ambiguous_names() const;

 private:
  static constexpr std::uint32_t several_symbols = no_number - 1;

  /// A symbol is a number in `names_`, `no_number` or `several_symbols`.
  struct Entry {
    std::uint32_t id_symbol = no_number;
    std::uint32_t name_symbol = no_number;
    Kind name_kind = Kind::alias;
    std::optional<Chromosome> chromosome;  ///< Set if the name is approved.
  };

  std::uint32_t add_name(std::string_view name);

  NameTable names_;
  std::vector<Entry> entries_;  ///< Parallel to `names_`.
};

}  // namespace driversweep::io
