#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "methods/cdpminer/multiplex.hpp"
#include "methods/cdpminer/reconstruction.hpp"
#include "numerics/float_matrix.hpp"

namespace driversweep::methods::cdpminer {

/// One matrix of the loss.
struct LossTerm {
  enum class Category : std::uint8_t { relations, attributes, pathway_network };

  std::string name;
  Category category{};
  Reconstruction matrix;
};

/// The data common to all starts of an embedding. Nodes with equal relations have equal features, and so equal vectors
/// at every epoch: they are stored once, with their multiplicity.
struct TrainingSet {
  /// The fixed input of each encoder: one for each kind of node, then for each attribute table's columns.
  std::vector<numerics::FloatMatrix> features;
  std::vector<std::vector<std::uint32_t>> feature_rows;  ///< For each encoder, the feature row of each node.
  std::vector<LossTerm> terms;
};

[[nodiscard]] TrainingSet make_training_set(const Multiplex& multiplex, std::size_t dimension_count);

}  // namespace driversweep::methods::cdpminer
