#include "io/study/aliases.hpp"

#include <algorithm>

namespace driversweep::io {

std::uint32_t Aliases::add_name(std::string_view name) {
  const std::uint32_t number = names_.add(name);
  if (number == entries_.size()) entries_.emplace_back();
  return number;
}

std::uint32_t Aliases::add_symbol(std::string_view symbol, Chromosome chromosome) {
  const std::uint32_t number = add_name(symbol);
  entries_[number].chromosome = chromosome;
  return number;
}

void Aliases::add_alias(std::string_view name, Kind kind, std::uint32_t symbol) {
  const std::uint32_t number = add_name(name);
  Entry& entry = entries_[number];
  if (kind > entry.name_kind) return;
  if (kind != Kind::id && kind < entry.name_kind) {
    entry.name_kind = kind;
    entry.name_symbol = no_number;
  }
  std::uint32_t& stored_symbol = kind == Kind::id ? entry.id_symbol : entry.name_symbol;
  stored_symbol = stored_symbol == no_number || stored_symbol == symbol ? symbol : several_symbols;
}

std::string_view Aliases::find_symbol(std::string_view name) const {
  const std::uint32_t number = names_.find_number(name);
  if (number == no_number || entries_[number].chromosome) return {};
  for (const std::uint32_t symbol : {entries_[number].id_symbol, entries_[number].name_symbol})
    if (symbol < several_symbols) return names_[symbol];
  return {};
}

std::optional<Chromosome> Aliases::find_chromosome(std::string_view name) const {
  const std::uint32_t number = names_.find_number(name);
  return number == no_number ? std::nullopt : entries_[number].chromosome;
}

std::size_t Aliases::count_ambiguous_names() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      entries_, [](const Entry& entry) { return entry.name_symbol == several_symbols && !entry.chromosome; }));
}

}  // namespace driversweep::io
