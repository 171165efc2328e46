#include "io/text/name_table.hpp"

#include <algorithm>
#include <utility>

namespace driversweep::io {

void NameTable::grow_slots() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
    if (slot.number == no_number) continue;
    std::size_t index = get_initial_slot(slot.fingerprint);
    while (slots_[index].number != no_number) index = (index + 1) & (slots_.size() - 1);
    slots_[index] = slot;
  }
  names_.reserve(slots_.size() / 2 + 1);
}

std::uint32_t NameTable::add(std::string_view name) {
  if (2 * names_.size() > slots_.size()) grow_slots();
  Slot& slot = slots_[find_slot(name)];
  if (slot.number == no_number) {
    slot = {compute_fingerprint(name), static_cast<std::uint32_t>(name.size()),
            static_cast<std::uint32_t>(names_.size())};
    names_.emplace_back(name);
  }
  return slot.number;
}

std::vector<std::uint32_t> NameTable::get_sorted_numbers() const {
  // The first 8 bytes, as one integer, decide most comparisons.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> prefixes(names_.size());
  for (std::uint32_t number = 0; number < names_.size(); ++number) {
    const std::string& name = names_[number];
    for (std::size_t index = 0; index < std::min(name.size(), max_inline_length); ++index)
      prefixes[number].first |= std::uint64_t{static_cast<unsigned char>(name[index])} << (56 - 8 * index);
    prefixes[number].second = number;
  }
  std::ranges::sort(prefixes, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : names_[a.second] < names_[b.second];
  });
  std::vector<std::uint32_t> numbers;
  numbers.reserve(prefixes.size());
  for (const auto& prefix : prefixes) numbers.push_back(prefix.second);
  return numbers;
}

}  // namespace driversweep::io
