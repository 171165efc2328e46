#include "analysis/scores/tissue_classifier.hpp"

#include <algorithm>
#include <limits>

#include "analysis/scores/expression_values.hpp"
#include "analysis/scores/sample_distances.hpp"
#include "core/random.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::analysis {
namespace {

constexpr double infinite_distance = std::numeric_limits<double>::infinity();

std::size_t get_minority_class_size(const Expression& expression) {
  const auto normal_count = static_cast<std::size_t>(std::ranges::count(expression.is_normal, 1));
  return std::min(normal_count, expression.is_normal.size() - normal_count);
}

}  // namespace

bool TissueClassifier::is_applicable(const Expression& expression) {
  return get_minority_class_size(expression) >= fold_count;
}

TissueClassifier::TissueClassifier(const Expression& expression, std::uint64_t seed)
    : matrix_{expression.matrix}, columns_{sort_columns_by_name(matrix_)} {
  RandomStream random{seed, "mcas"};
  random.shuffle(columns_);
  std::array<std::vector<std::size_t>, 2> classes;
  for (const std::size_t column : columns_) {
    classes.at(expression.is_normal[column]).push_back(samples_.size());
    samples_.push_back({.is_normal = expression.is_normal[column] != 0});
  }
  const std::size_t class_size = get_minority_class_size(expression);
  prediction_count_ = repeat_count * classes.size() * class_size;
  for (std::size_t repeat = 0; repeat < repeat_count; ++repeat) {
    for (std::vector<std::size_t>& members : classes) {
      random.shuffle(members);
      for (std::size_t index = 0; index < class_size; ++index) {
        Sample& sample = samples_[members[index]];
        sample.included_repeats.set(repeat);
        sample.repeats_by_fold[index % fold_count].set(repeat);
      }
    }
  }
}

TissueClassifier::RepeatMask TissueClassifier::get_training_repeats(const Sample& training_sample,
                                                                    const Sample& test_sample) {
  RepeatMask same_fold_repeats;
  for (std::size_t fold = 0; fold < fold_count; ++fold)
    same_fold_repeats |= training_sample.repeats_by_fold[fold] & test_sample.repeats_by_fold[fold];
  return training_sample.included_repeats & ~same_fold_repeats;
}

/// Evaluates all repeats in parallel: each neighbour, in ascending order of distance, predicts the pending repeats in
/// which it is in the training set. A few neighbours suffice for all repeats.
std::size_t TissueClassifier::count_correct_predictions(std::size_t test_index, std::span<double> distances) const {
  const Sample& sample = samples_[test_index];
  distances[test_index] = infinite_distance;
  RepeatMask correct_repeats;
  for (RepeatMask pending_repeats = sample.included_repeats; pending_repeats.any();) {
    const std::size_t nearest_index = find_nearest_sample(distances);
    distances[nearest_index] = infinite_distance;
    const Sample& neighbour = samples_[nearest_index];
    const RepeatMask predicted_repeats = pending_repeats & get_training_repeats(neighbour, sample);
    if (neighbour.is_normal == sample.is_normal) correct_repeats |= predicted_repeats;
    pending_repeats ^= predicted_repeats;
  }
  return correct_repeats.count();
}

double TissueClassifier::compute_accuracy(std::span<const GeneId> genes) const {
  std::vector<std::vector<double>> gene_values;
  for (const GeneId gene : genes)
    if (auto values = get_expression_values(matrix_, gene, columns_)) gene_values.push_back(std::move(*values));
  if (gene_values.empty()) return missing_real;

  std::vector<double> distances((samples_.size() + sample_alignment - 1) / sample_alignment * sample_alignment);
  for (std::vector<double>& values : gene_values) values.resize(distances.size(), infinite_distance);
  std::size_t correct_count = 0;
  for (std::size_t test_index = 0; test_index < samples_.size(); ++test_index) {
    compute_distances(gene_values, test_index, distances);
    correct_count += count_correct_predictions(test_index, distances);
  }
  return static_cast<double>(correct_count) / static_cast<double>(prediction_count_);
}

}  // namespace driversweep::analysis
