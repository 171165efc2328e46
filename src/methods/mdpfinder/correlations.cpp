#include "methods/mdpfinder/correlations.hpp"

#include <algorithm>
#include <boost/math/statistics/bivariate_statistics.hpp>
#include <cmath>

namespace driversweep::methods::mdpfinder {

ExpressionCorrelations::ExpressionCorrelations(const Expression& expression, const Dataset& dataset)
    : matrix_{expression.matrix} {
  for (std::size_t column = 0; column < matrix_.columns.size(); ++column) {
    const auto sample = expression.sample[column];
    if (expression.is_normal[column] == 0 &&
        (!dataset.key.subcohort || (sample && std::ranges::binary_search(dataset.observed_samples, *sample))))
      columns_.push_back(column);
  }
}

double ExpressionCorrelations::compute_mean(std::span<const GeneId> genes) {
  constexpr std::size_t max_cache_size = 1'000'000;
  if (cache_.size() > max_cache_size) cache_.clear();
  double sum = 0;
  double pair_count = 0;
  for (std::size_t first = 0; first < genes.size(); ++first)
    for (const GeneId second_gene : genes.subspan(first + 1)) {
      const auto [entry, is_new] = cache_.try_emplace(std::minmax(genes[first], second_gene));
      if (is_new) entry->second = compute_correlation(entry->first.first, entry->first.second);
      sum += entry->second;
      ++pair_count;
    }
  return pair_count == 0 ? 0 : sum / pair_count;
}

double ExpressionCorrelations::compute_correlation(GeneId a, GeneId b) const {
  const auto find_row = [&](GeneId gene) {
    const auto row = std::ranges::lower_bound(matrix_.rows, to_index(gene));
    if (row == matrix_.rows.end() || *row != to_index(gene)) return std::span<const float>{};
    return matrix_.get_row(static_cast<std::size_t>(row - matrix_.rows.begin()));
  };
  const std::span<const float> row_a = find_row(a);
  const std::span<const float> row_b = find_row(b);
  if (a == b || row_a.empty() || row_b.empty()) return 0;
  std::vector<double> values_a;
  std::vector<double> values_b;
  for (const std::size_t column : columns_) {
    if (!std::isfinite(row_a[column]) || !std::isfinite(row_b[column])) continue;
    values_a.push_back(row_a[column]);
    values_b.push_back(row_b[column]);
  }
  const auto is_constant = [](const std::vector<double>& values) {
    return std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end();
  };
  if (is_constant(values_a) || is_constant(values_b)) return 0;
  return std::abs(boost::math::statistics::correlation_coefficient(values_a, values_b));
}

}  // namespace driversweep::methods::mdpfinder
