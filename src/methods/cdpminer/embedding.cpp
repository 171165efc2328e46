#include "methods/cdpminer/embedding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <stdexcept>

#include "core/cancellation.hpp"

namespace driversweep::methods::cdpminer {
namespace {

Loss compute_weighted_loss(const std::vector<LossTerm>& terms, std::vector<double> losses, double lambda) {
  Loss loss{0, std::move(losses), {}};
  std::array<double, 3> weight_sums{};
  for (std::size_t term_index = 0; term_index < terms.size(); ++term_index) {
    loss.weights.push_back(1 / std::sqrt(std::max(loss.term_losses[term_index], 1e-12)));
    weight_sums.at(to_index(terms[term_index].category)) += loss.weights[term_index];
  }
  for (std::size_t term_index = 0; term_index < terms.size(); ++term_index) {
    const LossTerm::Category category = terms[term_index].category;
    loss.weights[term_index] = category == LossTerm::Category::pathway_network
                                   ? lambda
                                   : loss.weights[term_index] / weight_sums.at(to_index(category));
    loss.total += loss.weights[term_index] * loss.term_losses[term_index];
  }
  return loss;
}

}  // namespace

Embedding::Embedding(const TrainingSet& training_set, const EmbeddingOptions& options, RandomStream random)
    : training_set_{training_set}, lambda_{options.lambda} {
  for (const numerics::FloatMatrix& features : training_set.features)
    encoders_.emplace_back(features, options.layer_count, random);
  const std::size_t dimension_count = training_set.features.front().get_column_count();
  for (const LossTerm& term : training_set.terms) {
    const std::size_t row_count = term.matrix.get_rows().vector_indices.size();
    term_values_.push_back({{term.category == LossTerm::Category::attributes ? row_count : 0, dimension_count},
                            {row_count, dimension_count},
                            {term.matrix.get_columns().vector_indices.size(), dimension_count}});
  }
}

Loss Embedding::evaluate_loss() {
  for (Encoder& encoder : encoders_) encoder.run_forward_pass();
  std::vector<double> losses;
  for (std::size_t term_index = 0; term_index < term_values_.size(); ++term_index) {
    const Reconstruction& matrix = training_set_.terms[term_index].matrix;
    auto& [row_vectors, row_gradient, column_gradient] = term_values_[term_index];
    const numerics::FloatMatrix& all_vectors = encoders_[matrix.get_rows().encoder_index].get_vectors();
    const bool is_subset = row_vectors.get_row_count() > 0;
    if (is_subset) row_vectors.set_rows(all_vectors, matrix.get_rows().vector_indices);
    const AxisValues rows{is_subset ? row_vectors : all_vectors, row_gradient};
    const AxisValues columns{encoders_[matrix.get_columns().encoder_index].get_vectors(), column_gradient};
    losses.push_back(matrix.compute_summed_loss(rows, columns) / matrix.get_entry_count());
  }

  Loss loss = compute_weighted_loss(training_set_.terms, std::move(losses), lambda_);
  for (std::size_t term_index = 0; term_index < term_values_.size(); ++term_index) {
    const Reconstruction& matrix = training_set_.terms[term_index].matrix;
    const double factor = loss.weights[term_index] / matrix.get_entry_count();
    encoders_[matrix.get_rows().encoder_index].add_gradient(term_values_[term_index].row_gradient, factor,
                                                            matrix.get_rows().vector_indices);
    encoders_[matrix.get_columns().encoder_index].add_gradient(term_values_[term_index].column_gradient, factor,
                                                               matrix.get_columns().vector_indices);
  }
  for (Encoder& encoder : encoders_) encoder.run_backward_pass();
  return loss;
}

void Embedding::update_parameters(double learning_rate) {
  for (Encoder& encoder : encoders_) encoder.update_parameters(learning_rate);
}

TrainedStart train_embedding(const TrainingSet& training_set, const EmbeddingOptions& options, std::uint64_t seed,
                             std::uint32_t start_index) {
  Embedding embedding{training_set, options, RandomStream{seed, "cdpminer/start", start_index}};
  TrainedStart result;
  result.final_loss = embedding.evaluate_loss();
  for (std::size_t epoch = 0; epoch < options.epoch_count; ++epoch) {
    throw_if_cancelled();
    embedding.update_parameters(options.learning_rate * static_cast<double>(options.epoch_count - epoch) /
                                static_cast<double>(options.epoch_count));
    result.final_loss = embedding.evaluate_loss();
    if (!std::isfinite(result.final_loss.total))
      throw std::runtime_error{
          std::format("CDPMiner's start {} has a non-finite loss at epoch {}; try a smaller lambda or fewer layers",
                      start_index + 1, epoch + 1)};
    result.losses.push_back(result.final_loss.total);
  }

  const numerics::FloatMatrix& vectors = embedding.get_encoders()[to_index(NodeKind::pathway)].get_vectors();
  const std::vector<std::uint32_t>& rows = training_set.feature_rows[to_index(NodeKind::pathway)];
  result.pathway_vectors = numerics::FloatMatrix{rows.size(), vectors.get_column_count()};
  result.pathway_vectors.set_rows(vectors, rows);
  return result;
}

}  // namespace driversweep::methods::cdpminer
