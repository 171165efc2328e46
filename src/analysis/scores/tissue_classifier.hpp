#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "driversweep/core/study.hpp"

namespace driversweep::analysis {

/// Nearest-neighbour classifier of tumour and normal tissue by expression, with repeated stratified cross-validation.
/// All gene sets use the same folds, so their accuracies are directly comparable.
class TissueClassifier {
 public:
  static constexpr std::size_t fold_count = 5;
  static constexpr std::size_t repeat_count = 100;

  /// Whether both classes have at least `fold_count` samples.
  [[nodiscard]] static bool is_applicable(const Expression& expression);

  TissueClassifier(const Expression& expression, std::uint64_t seed);

  /// The fraction of correct predictions; NaN if none of `genes` was measured.
  [[nodiscard]] double compute_accuracy(std::span<const GeneId> genes) const;

 private:
  using RepeatMask = std::bitset<repeat_count>;

  struct Sample {
    bool is_normal = false;
    RepeatMask included_repeats{};  ///< Undersampling excludes part of the larger class from each repeat.
    std::array<RepeatMask, fold_count> repeats_by_fold{};
  };

  [[nodiscard]] static RepeatMask get_training_repeats(const Sample& training_sample, const Sample& test_sample);
  [[nodiscard]] std::size_t count_correct_predictions(std::size_t test_index, std::span<double> distances) const;

  const Matrix& matrix_;
  std::vector<std::size_t> columns_;  ///< In random order, so that equal distances favour neither class.
  std::vector<Sample> samples_;       ///< Parallel to `columns_`.
  std::size_t prediction_count_ = 0;
};

}  // namespace driversweep::analysis
