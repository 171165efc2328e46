#include "methods/cdpminer/encoder.hpp"

#include <cmath>
#include <utility>

#include "numerics/multiply.hpp"

namespace driversweep::methods::cdpminer {

Encoder::Encoder(const numerics::FloatMatrix& features, std::size_t layer_count, RandomStream& random)
    : features_{&features},
      vectors_{features.get_row_count(), features.get_column_count()},
      inverse_lengths_(features.get_row_count()),
      gradient_{vectors_},
      input_gradient_{vectors_} {
  const std::size_t dimension_count = features.get_column_count();
  const numerics::FloatMatrix zeros{dimension_count + 1, dimension_count};
  layers_.assign(layer_count, {zeros, zeros, {zeros, zeros}, vectors_});
  const double bound = 0.25 / std::sqrt(static_cast<double>(dimension_count));
  for (Layer& layer : layers_) {
    for (std::size_t row = 0; row < dimension_count; ++row) {
      for (std::size_t column = 0; column < dimension_count; ++column)
        layer.parameters[row][column] = static_cast<float>(bound * (2 * random.draw_uniform() - 1));
      layer.parameters[row][row] += 0.5F;
    }
  }
}

const numerics::FloatMatrix& Encoder::get_layer_input(std::size_t layer_index) const {
  return layer_index == 0 ? *features_ : layers_[layer_index - 1].output;
}

void Encoder::run_forward_pass() {
  for (std::size_t layer_index = 0; layer_index < layers_.size(); ++layer_index) {
    Layer& layer = layers_[layer_index];
    numerics::multiply_matrices(numerics::view_matrix(get_layer_input(layer_index)), layer.parameters, layer.output);
    apply_activation(layer.output, layer.parameters[vectors_.get_column_count()]);
  }
  normalize_rows(layers_.back().output, vectors_, inverse_lengths_);
  gradient_.set_zero();
}

void Encoder::add_gradient(const numerics::FloatMatrix& gradient, double factor,
                           std::span<const std::uint32_t> vector_indices) {
  add_rows(gradient, static_cast<float>(factor), vector_indices, gradient_);
}

void Encoder::run_backward_pass() {
  const std::size_t dimension_count = vectors_.get_column_count();
  numerics::FloatMatrix transposed_weights{dimension_count, dimension_count};
  backpropagate_normalization(vectors_, inverse_lengths_, gradient_);
  for (std::size_t layer_index = layers_.size(); layer_index-- > 0;) {
    Layer& layer = layers_[layer_index];
    backpropagate_activation(layer.output, gradient_, layer.gradient[dimension_count]);
    numerics::multiply_matrices(numerics::view_matrix(get_layer_input(layer_index)).to_transposed(), gradient_,
                                layer.gradient);
    if (layer_index == 0) break;
    transposed_weights.set_transposed(layer.parameters, 0, dimension_count);
    numerics::multiply_matrices(numerics::view_matrix(gradient_), transposed_weights, input_gradient_);
    std::swap(gradient_, input_gradient_);
  }
}

void Encoder::update_parameters(double learning_rate) {
  for (Layer& layer : layers_) apply_adam_step(layer.parameters, layer.gradient, learning_rate, layer.moments);
}

}  // namespace driversweep::methods::cdpminer
