#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driversweep::io {

/// The number of a name that is unknown or dropped.
inline constexpr std::uint32_t no_number = ~std::uint32_t{0};

/// Assigns distinct strings the numbers 0, 1, … in insertion order. Readers look up nearly every cell, and open
/// addressing is several times faster than std::unordered_map.
class NameTable {
 public:
  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] const std::string& operator[](std::size_t number) const { return names_[number]; }

  /// Returns `no_number` for an unknown name. For loops over rows: GCC builds a small optional in memory, and loading
  /// it again costs more than the lookup.
  [[nodiscard, gnu::always_inline]] std::uint32_t find_number(std::string_view name) const {
    return slots_[find_slot(name)].number;
  }
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
    const std::uint32_t number = find_number(name);
    return number == no_number ? std::nullopt : std::optional{number};
  }

  /// Returns the number of `name`; a new name gets the previous size().
  std::uint32_t add(std::string_view name);

  /// The numbers, in the bytewise order of their names.
  [[nodiscard]] std::vector<std::uint32_t> get_sorted_numbers() const;

 private:
  static constexpr std::size_t max_inline_length = 8;
  static constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15U;

  /// `fingerprint` and `length` identify a name of up to 8 bytes, the common case, without a string comparison.
  struct Slot {
    std::uint64_t fingerprint = 0;
    std::uint32_t length = 0;
    std::uint32_t number = no_number;
  };

  [[gnu::always_inline]] static std::uint64_t load_word(std::string_view name, std::size_t offset) {
    std::uint64_t word = 0;
    std::memcpy(&word, name.data() + offset, sizeof word);
    return word;
  }

  /// Returns the bytes of a short name, from two loads that may overlap. For a long name, returns a hash of its leading
  /// words XOR its last word, which therefore needs no comparison. Inline, because a call costs more than the lookup.
  [[gnu::always_inline]] static std::uint64_t compute_fingerprint(std::string_view name) {
    if (name.size() > max_inline_length) {
      std::uint64_t hash = 0;
      for (std::size_t offset = 0; offset + 8 < name.size(); offset += 8)
        hash = std::rotl((hash ^ load_word(name, offset)) * golden_ratio, 32);
      return hash ^ load_word(name, name.size() - 8);
    }
    if (name.size() < 4) {
      if (name.empty()) return 0;
      const auto get_byte = [&](std::size_t index) { return std::uint64_t{static_cast<unsigned char>(name[index])}; };
      return get_byte(0) << 16 | get_byte(name.size() / 2) << 8 | get_byte(name.size() - 1);
    }
    std::uint32_t front = 0;
    std::uint32_t back = 0;
    std::memcpy(&front, name.data(), 4);
    std::memcpy(&back, name.data() + name.size() - 4, 4);
    return std::uint64_t{front} << 32 | back;
  }

  /// Compares the words that compute_fingerprint hashes, of two names of equal length.
  [[gnu::always_inline]] static bool have_same_leading_words(std::string_view a, std::string_view b) {
    std::uint64_t difference = 0;
    for (std::size_t offset = 0; offset + 8 < a.size(); offset += 8)
      difference |= load_word(a, offset) ^ load_word(b, offset);
    return difference == 0;
  }

  /// Fibonacci hashing, after XOR-folding the high bits into the low bits.
  [[nodiscard]] std::size_t get_initial_slot(std::uint64_t fingerprint) const {
    return ((fingerprint ^ fingerprint >> 29) * golden_ratio >> 32) * slots_.size() >> 32;
  }

  /// Returns the index of the slot that contains `name`, or of the empty slot for its insertion.
  [[nodiscard, gnu::always_inline]] std::size_t find_slot(std::string_view name) const {
    const std::uint64_t fingerprint = compute_fingerprint(name);
    for (std::size_t index = get_initial_slot(fingerprint);; index = (index + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[index];
      const bool is_candidate = slot.fingerprint == fingerprint && slot.length == name.size();
      if (is_candidate ? name.size() <= max_inline_length || have_same_leading_words(name, names_[slot.number])
                       : slot.number == no_number)
        return index;
    }
  }

  void grow_slots();

  std::vector<std::string> names_;
  std::vector<Slot> slots_ = std::vector<Slot>(256);
};

}  // namespace driversweep::io
