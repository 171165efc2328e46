#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "driversweep/core/cohort.hpp"
#include "driversweep/core/network.hpp"
#include "driversweep/core/pathway.hpp"
#include "methods/cdpminer/cdpminer.hpp"

namespace driversweep::methods::cdpminer {

struct Member {
  std::uint32_t gene = 0;  ///< Index into Selection::genes.
  double importance = 1;   ///< Â, in (0, 1].
};

struct SelectedPathway {
  std::uint32_t input_index = 0;  ///< Index into PathwayInputs::pathways.
  std::vector<Member> members;    ///< Its selected genes, by descending importance.
};

/// The genes and pathways that CDPMiner analyses. Replicates reuse the selection of the observed dataset.
struct Selection {
  Genes genes;
  std::vector<SelectedPathway> pathways;  ///< The pathways with a selected gene, sorted by name.
  Relation links;                         ///< P, as indices into `pathways`, the smaller first.

  /// Returns the index of `gene` in `genes`, or nullopt if it is not selected.
  [[nodiscard]] std::optional<std::uint32_t> find_gene_index(GeneId gene) const;
  /// The selected genes of `pathways[pathway]`.
  [[nodiscard]] Genes collect_genes(std::uint32_t pathway) const;
};

struct SelectionOptions {
  std::size_t top_gene_count = Options{}.top_gene_count;
  /// If true, importance is computed from the pathway's graph; otherwise it is 1 for all members.
  bool uses_topology = true;
};

/// Throws InputError unless 2 to `max_count` pathways have an altered gene. `title` and `section` name the method.
void validate_pathways(const Study& study, std::string_view title, std::string_view section, std::ptrdiff_t max_count);

/// Fre(g) for each gene: the sum over S_g of 1 / (altered gene count of the sample).
[[nodiscard]] std::vector<double> compute_weighted_frequencies(const Cohort& cohort);

/// Selects the altered genes with the highest Fre(g).
[[nodiscard]] Selection select_genes_and_pathways(const PathwayInputs& inputs, const Cohort& cohort,
                                                  const Network& network, const SelectionOptions& options = {});

}  // namespace driversweep::methods::cdpminer
