#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "methods/cdpminer/kernels.hpp"
#include "numerics/float_matrix.hpp"

namespace driversweep::methods::cdpminer {

/// output = LeakyReLU(input · W + b).
struct Layer {
  numerics::FloatMatrix parameters;  ///< W, with b as one more row.
  numerics::FloatMatrix gradient;    ///< Gradient of the loss with respect to `parameters`.
  AdamMoments moments;
  numerics::FloatMatrix output;
};

/// A stack of layers that maps fixed node features to unit vectors.
class Encoder {
 public:
  /// `features` must outlive this object. W is initialized to I / 2 plus uniform noise within ±1 / (4
  /// √dimension_count), and b to 0. With noise alone, all initial vectors are nearly equal and diverge at random, so
  /// starts agree far less.
  Encoder(const numerics::FloatMatrix& features, std::size_t layer_count, RandomStream& random);

  [[nodiscard]] std::span<const Layer> get_layers() const { return layers_; }
  /// The output of the last `run_forward_pass`.
  [[nodiscard]] const numerics::FloatMatrix& get_vectors() const { return vectors_; }

  /// Computes the vectors, and clears their gradient.
  void run_forward_pass();
  /// Adds `factor` times row i of `gradient` to the gradient with respect to vector `vector_indices[i]`.
  void add_gradient(const numerics::FloatMatrix& gradient, double factor,
                    std::span<const std::uint32_t> vector_indices);
  /// Backpropagates the gradient from the vectors to the parameters.
  void run_backward_pass();
  void update_parameters(double learning_rate);

 private:
  [[nodiscard]] const numerics::FloatMatrix& get_layer_input(std::size_t layer_index) const;

  const numerics::FloatMatrix* features_;
  std::vector<Layer> layers_;
  numerics::FloatMatrix vectors_;
  std::vector<float> inverse_lengths_;
  numerics::FloatMatrix gradient_;
  numerics::FloatMatrix input_gradient_;
};

}  // namespace driversweep::methods::cdpminer
