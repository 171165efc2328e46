#include "io/formats/loci.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

/// Removes the leading digits from `text` and returns their value; 0 if there are none or they overflow.
std::uint32_t consume_integer(std::string_view& text) {
  std::uint32_t value = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return value;
}

}  // namespace

Chromosome parse_chromosome(std::string_view text) {
  constexpr Chromosome x_chromosome = 23;
  constexpr Chromosome y_chromosome = 24;
  if (text.size() > 3 && !is_digit(text.front()) &&
      (text.starts_with("chr") || text.starts_with("Chr") || text.starts_with("CHR")))
    text.remove_prefix(3);
  std::uint32_t number = consume_integer(text);
  if (number == 0 && !text.empty() && std::string_view{"XxYy"}.contains(text.front())) {
    number = text.front() == 'X' || text.front() == 'x' ? x_chromosome : y_chromosome;
    text.remove_prefix(1);
  }
  const bool is_complete = text.empty() || text == ".0" || std::string_view{"pq: c"}.contains(text.front());
  return is_complete && number <= y_chromosome ? static_cast<Chromosome>(number) : 0;
}

std::uint32_t parse_position(std::string_view text) {
  std::string_view suffix = text;
  if (const std::uint32_t position = consume_integer(suffix); suffix.empty()) return position;
  text.remove_prefix(text.find(':') + 1);
  const double position = parse_number(text.substr(0, text.find('-')));
  return position >= 1 && position <= std::numeric_limits<std::uint32_t>::max() ? static_cast<std::uint32_t>(position)
                                                                                : 0;
}

std::uint32_t parse_codon(std::string_view text) {
  const std::size_t prefix_position = text.starts_with("p.") ? 0 : text.find("p.");
  if (prefix_position != std::string_view::npos)
    text.remove_prefix(prefix_position);
  else if (text.contains(':') || text.starts_with("c.") || text.starts_with('e'))  // "e5-1" names an exon.
    return 0;
  text = {std::ranges::find_if(text, [](char c) { return is_digit(c) || c == ','; }), text.end()};
  return consume_integer(text);
}

Base parse_base(std::string_view allele) {
  static constexpr auto bases = [] {
    std::array<Base, 256> table{};
    table['A'] = table['a'] = Base::a;
    table['C'] = table['c'] = Base::c;
    table['G'] = table['g'] = Base::g;
    table['T'] = table['t'] = Base::t;
    return table;
  }();
  return allele.size() == 1 ? bases.at(static_cast<unsigned char>(allele.front())) : Base::other;
}

}  // namespace driversweep::io
