#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "methods/cdpminer/pair_table.hpp"
#include "numerics/float_matrix.hpp"

namespace driversweep::methods::cdpminer {

/// The reconstructed pathway network of several starts, and of bootstrap resamplings of them.
class Ensemble {
 public:
  static constexpr std::size_t resampling_count = 200;

  /// `start_vectors` is not empty, and each element has one unit vector per pathway.
  Ensemble(std::span<const numerics::FloatMatrix> start_vectors, std::uint64_t seed);

  [[nodiscard]] std::size_t get_start_count() const { return panels_.size(); }
  /// P̂: the mean over the starts of the cosine between two pathways.
  [[nodiscard]] const PairTable& get_mean() const { return mean_; }
  /// The maximum of P̂ over the resamplings.
  [[nodiscard]] const PairTable& get_maximum() const { return maximum_; }
  /// P̂ in each resampling. Computed on demand, because few pairs are candidates for selection.
  [[nodiscard]] std::span<const float> get_resampled_means(Pair pair);

 private:
  /// Fills `cosines_` and `resampled_means_` for `pathway` against the pathways in [`first_pathway`, `last_pathway`].
  void compute_cosines(std::size_t pathway, std::size_t first_pathway, std::size_t last_pathway);

  std::vector<numerics::FloatMatrix> panels_;  ///< Each start's vectors, as columns.
  numerics::FloatMatrix start_weights_;        ///< Resamplings by starts: the weight of each start in the mean.
  numerics::FloatMatrix cosines_;              ///< Starts by pathways.
  numerics::FloatMatrix resampled_means_;      ///< Resamplings by pathways.
  PairTable mean_;
  PairTable maximum_;
  std::unordered_map<std::size_t, std::vector<float>> cache_;
};

}  // namespace driversweep::methods::cdpminer
