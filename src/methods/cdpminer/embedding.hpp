#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "methods/cdpminer/cdpminer.hpp"
#include "methods/cdpminer/encoder.hpp"
#include "methods/cdpminer/training_set.hpp"

namespace driversweep::methods::cdpminer {

struct EmbeddingOptions {
  std::size_t layer_count = Options{}.layer_count;
  std::size_t epoch_count = Options{}.epoch_count;
  double lambda = Options{}.lambda;  ///< The weight of the loss of P.
  double learning_rate = 0.01;       ///< Adam's learning rate at the first epoch. It decays linearly to 0.
};

/// The self-weighted loss: the weighted mean over relations, plus that over attributes, plus λ · loss(P).
struct Loss {
  double total = 0;
  std::vector<double> term_losses;
  std::vector<double> weights;  ///< Proportional to 1 / √loss within each mean. Treated as constants in the gradient.
};

/// The deep joint factorization of a multiplex network, from one random start.
class Embedding {
 public:
  /// `training_set` must outlive this object.
  Embedding(const TrainingSet& training_set, const EmbeddingOptions& options, RandomStream random);

  [[nodiscard]] std::span<const Encoder> get_encoders() const { return encoders_; }

  /// Also computes all vectors, and the gradient with respect to every parameter.
  Loss evaluate_loss();
  void update_parameters(double learning_rate);

 private:
  struct TermValues {
    numerics::FloatMatrix row_vectors;  ///< Empty if the rows are all of their encoder's vectors, as the columns are.
    numerics::FloatMatrix row_gradient;
    numerics::FloatMatrix column_gradient;
  };

  const TrainingSet& training_set_;
  double lambda_;
  std::vector<Encoder> encoders_;
  std::vector<TermValues> term_values_;
};

struct TrainedStart {
  numerics::FloatMatrix pathway_vectors;  ///< Of unit length, one for each pathway.
  std::vector<double> losses;             ///< The total loss at each epoch.
  Loss final_loss;
};

/// Throws std::runtime_error if the loss becomes non-finite.
[[nodiscard]] TrainedStart train_embedding(const TrainingSet& training_set, const EmbeddingOptions& options,
                                           std::uint64_t seed, std::uint32_t start_index);

}  // namespace driversweep::methods::cdpminer
