#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace driversweep {

/// A counter-based random number generator, keyed by seed, purpose and index. Unlike the standard library's
/// distributions and shuffle, its output is identical with every compiler.
class RandomStream {
 public:
  using result_type = std::uint32_t;

  /// `purpose` identifies the computation, such as "fixed_margins/BRCA"; `index` is its repetition number.
  RandomStream(std::uint64_t seed, std::string_view purpose, std::uint64_t index = 0);

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  result_type operator()() {
    if (consumed_count_ == block_.size()) refill_block();
    return block_[consumed_count_++];
  }

  /// Uniform on 0 ... bound - 1, without bias (Lemire 2019). `bound` is in 1 ... 2^32 - 1.
  std::uint32_t draw_below(std::size_t bound) {
    const auto range = static_cast<std::uint32_t>(bound);
    std::uint64_t product = std::uint64_t{(*this)()} * range;
    if (static_cast<std::uint32_t>(product) < range) {
      const std::uint32_t threshold = (0U - range) % range;
      while (static_cast<std::uint32_t>(product) < threshold) product = std::uint64_t{(*this)()} * range;
    }
    return static_cast<std::uint32_t>(product >> 32U);
  }

  /// Uniform on [0, 1).
  double draw_uniform() {
    const std::uint64_t high = (*this)();
    return static_cast<double>((high << 21U) | ((*this)() >> 11U)) * 0x1p-53;
  }

  void shuffle(auto&& values) {
    for (std::size_t remaining_count = values.size(); remaining_count > 1; --remaining_count)
      std::swap(values[remaining_count - 1], values[draw_below(remaining_count)]);
  }

 private:
  void refill_block();

  std::array<std::uint64_t, 2> key_;
  std::uint64_t index_;
  std::uint64_t counter_ = 0;
  std::array<result_type, 64> block_{};
  std::size_t consumed_count_ = block_.size();
};

}  // namespace driversweep
