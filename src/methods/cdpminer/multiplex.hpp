#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "methods/cdpminer/selection.hpp"
#include "numerics/sparse_matrix.hpp"

namespace driversweep::methods::cdpminer {

enum class NodeKind : std::uint8_t { gene, pathway, mirna, lncrna };
inline constexpr std::size_t node_kind_count = 4;

/// A relation between two kinds of node, with values in [0, 1]. Within one kind it is symmetric.
struct NodeRelation {
  std::string name;
  NodeKind row_kind{};
  NodeKind column_kind{};
  numerics::SparseMatrix matrix;
};

/// Measurements of some nodes of one kind. Each column is scaled to [0, 1].
struct AttributeTable {
  std::string name;
  NodeKind kind{};
  std::vector<std::uint32_t> nodes;  ///< The node of each row.
  numerics::SparseMatrix matrix;
};

/// The attributed multiplex network: every matrix that the embedding reconstructs.
struct Multiplex {
  std::vector<NodeRelation> relations;  ///< The last is P; all others are non-empty.
  std::vector<AttributeTable> attributes;
  std::vector<std::string> omitted_inputs{};  ///< Relations and tables with no entries for the selected nodes.
};

struct MultiplexOptions {
  bool includes_rnas = true;
  bool includes_attributes = true;
};

[[nodiscard]] Multiplex make_multiplex(const PathwayInputs& inputs, const Network& network, const Selection& selection,
                                       const MultiplexOptions& options = {});

}  // namespace driversweep::methods::cdpminer
