#include "methods/cdpminer/ensemble.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "numerics/multiply.hpp"

namespace driversweep::methods::cdpminer {

Ensemble::Ensemble(std::span<const numerics::FloatMatrix> start_vectors, std::uint64_t seed)
    : start_weights_{resampling_count, start_vectors.size()},
      cosines_{start_vectors.size(), start_vectors.front().get_row_count()},
      resampled_means_{resampling_count, start_vectors.front().get_row_count()},
      mean_{start_vectors.front().get_row_count()},
      maximum_{mean_} {
  const std::size_t pathway_count = mean_.get_pathway_count();
  for (const numerics::FloatMatrix& vectors : start_vectors)
    panels_.emplace_back(vectors.get_column_count(), pathway_count).set_transposed(vectors, 0, pathway_count);
  RandomStream random{seed, "cdpminer/resampled_starts"};
  for (std::size_t resampling = 0; resampling < resampling_count; ++resampling)
    for (std::size_t draw = 0; draw < start_vectors.size(); ++draw)
      start_weights_[resampling][random.draw_below(start_vectors.size())] +=
          1 / static_cast<float>(start_vectors.size());

  for_each_pair(pathway_count, [&](Pair pair) {
    if (pair.b == pair.a + 1) compute_cosines(pair.a, pair.b, pathway_count - 1);
    double sum = 0;
    for (std::size_t start_index = 0; start_index < start_vectors.size(); ++start_index)
      sum += cosines_[start_index][pair.b];
    mean_[pair] = sum / static_cast<double>(start_vectors.size());
    float maximum = resampled_means_[0][pair.b];
    for (std::size_t resampling = 1; resampling < resampling_count; ++resampling)
      maximum = std::max(maximum, resampled_means_[resampling][pair.b]);
    maximum_[pair] = maximum;
  });
}

void Ensemble::compute_cosines(std::size_t pathway, std::size_t first_pathway, std::size_t last_pathway) {
  first_pathway -= first_pathway % numerics::FloatMatrix::floats_per_line;
  const std::size_t column_count = last_pathway + 1 - first_pathway;
  const std::size_t stride = cosines_.get_stride();
  for (std::size_t start_index = 0; start_index < panels_.size(); ++start_index) {
    const numerics::FloatMatrix& panel = panels_[start_index];
    const numerics::LeftFactor vector{panel[0] + pathway, 1, panel.get_row_count(), 0, stride};
    numerics::multiply_matrices(
        {vector, panel[0] + first_pathway, cosines_[start_index] + first_pathway, column_count, stride});
  }
  numerics::multiply_matrices({numerics::view_matrix(start_weights_), cosines_[0] + first_pathway,
                               resampled_means_[0] + first_pathway, column_count, stride});
}

std::span<const float> Ensemble::get_resampled_means(Pair pair) {
  std::vector<float>& values = cache_[mean_.get_index(pair)];
  if (values.empty()) {
    compute_cosines(pair.a, pair.b, pair.b);
    for (std::size_t resampling = 0; resampling < resampling_count; ++resampling)
      values.push_back(resampled_means_[resampling][pair.b]);
  }
  return values;
}

}  // namespace driversweep::methods::cdpminer
