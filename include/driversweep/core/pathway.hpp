#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "driversweep/core/ids.hpp"
#include "driversweep/core/matrix.hpp"

namespace driversweep {

struct PathwayEdge {
  GeneId source{};
  GeneId target{};
  bool is_directed = false;

  auto operator<=>(const PathwayEdge&) const = default;
  void serialize(auto& archive) { archive(source, target, is_directed); }
};

/// A named gene set, with its edges if the input specifies any.
struct Pathway {
  std::string name;
  Genes genes;
  std::vector<PathwayEdge> edges;

  void serialize(auto& archive) { archive(name, genes, edges); }
};

/// Pairs of indices into two lists of names, sorted and distinct.
using Relation = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// One kind of non-coding RNA.
struct Rnas {
  std::vector<std::string> names;  ///< Sorted; restricted to the user's list if there is one.
  Relation genes;                  ///< (RNA, gene id).
  std::vector<Matrix> attributes;  ///< Rows index `names`.

  void serialize(auto& archive) { archive(names, genes, attributes); }
};

/// The inputs of the methods that declare Inputs::uses_pathways. All except `pathways` may be empty.
struct PathwayInputs {
  std::vector<Pathway> pathways;  ///< Sorted by name.
  Relation pathway_network;       ///< (pathway, pathway), the smaller index first.
  Rnas mirnas;
  Rnas lncrnas;
  Relation mirna_lncrna;
  std::vector<Matrix> gene_attributes;  ///< Rows are gene ids.

  void serialize(auto& archive) { archive(pathways, pathway_network, mirnas, lncrnas, mirna_lncrna, gene_attributes); }
};

}  // namespace driversweep
