#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace driversweep::methods::cdpminer {

/// Indices of two selected pathways, with a < b.
struct Pair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;

  auto operator<=>(const Pair&) const = default;
};

/// One value per pathway pair, in lexicographic order of the pairs.
class PairTable {
 public:
  explicit PairTable(std::size_t pathway_count)
      : pathway_count_{pathway_count}, values_(pathway_count * (pathway_count - 1) / 2) {}

  [[nodiscard]] std::size_t get_pathway_count() const { return pathway_count_; }
  [[nodiscard]] std::vector<double>& get_values() { return values_; }
  [[nodiscard]] const std::vector<double>& get_values() const { return values_; }
  [[nodiscard]] double& operator[](Pair pair) { return values_[get_index(pair)]; }
  [[nodiscard]] double operator[](Pair pair) const { return values_[get_index(pair)]; }

  [[nodiscard]] std::size_t get_index(Pair pair) const {
    return pair.a * (2 * pathway_count_ - pair.a - 1) / 2 + (pair.b - pair.a - 1);
  }

  [[nodiscard]] Pair get_pair(std::size_t index) const {
    // Counted from the end, the pairs with the same `a` form rows of 1, 2, 3, ... entries.
    const auto row =
        static_cast<std::size_t>((std::sqrt(8.0 * static_cast<double>(values_.size() - 1 - index) + 1) - 1) / 2);
    const auto a = static_cast<std::uint32_t>(pathway_count_ - 2 - row);
    return {a, static_cast<std::uint32_t>(a + 1 + index - get_index({a, a + 1}))};
  }

 private:
  std::size_t pathway_count_;
  std::vector<double> values_;
};

/// Visits every pair in order.
void for_each_pair(std::size_t pathway_count, auto visit) {
  for (std::uint32_t a = 0; a < pathway_count; ++a)
    for (std::uint32_t b = a + 1; b < pathway_count; ++b) visit(Pair{a, b});
}

}  // namespace driversweep::methods::cdpminer
