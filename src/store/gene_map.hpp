#pragma once

#include "driversweep/core/names.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::store {

/// Maps gene ids between two name lists. Both are sorted, so the mapping preserves order.
class GeneMap {
 public:
  GeneMap(const GeneNames& source_names, const GeneNames& target_names);

  /// Throws if `target_names` lacks the gene, or the id is out of range for `source_names`.
  [[nodiscard]] GeneId operator()(GeneId gene) const;
  [[nodiscard]] Genes operator()(Genes genes) const;
  /// Remaps every gene list column of `tables`.
  void apply(Tables& tables) const;

 private:
  std::vector<std::optional<GeneId>> target_ids_;
  bool is_identity_ = true;
};

}  // namespace driversweep::store
