#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "driversweep/core/cohort.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep::randomize {

/// For each gene of the study, the source gene of its data.
using Relabelling = std::vector<GeneId>;

/// Permutes the genes within each of `bins`. All other genes map to themselves.
[[nodiscard]] Relabelling shuffle_within_bins(std::span<const Genes> bins, std::size_t gene_count,
                                              RandomStream& random);

/// Bins `genes` by descending degree. Genes of equal degree are in the same bin, and a bin ends once it has
/// `min_bin_size` genes. The remainder is merged into the last bin.
[[nodiscard]] std::vector<Genes> bin_by_degree(const Network& network, Genes genes, std::size_t min_bin_size);

[[nodiscard]] std::vector<double> apply_relabelling(std::span<const double> values, const Relabelling& source);
[[nodiscard]] Cohort apply_relabelling(const Cohort& cohort, const Relabelling& source);

/// Redraws the genes of each sample without replacement, preserving its burden. Each gene is drawn in proportion to the
/// alteration count of its `source` gene. The rows of the result are unsorted.
[[nodiscard]] SparseRows<SampleId, GeneId> redraw_genes(const Cohort& cohort, const Relabelling& source,
                                                        RandomStream& random);

/// Degree-preserving swaps: edges a-b and c-d become a-d and c-b, unless that creates a self-loop or a duplicate edge.
/// Edges retain their confidence. The result may be disconnected.
[[nodiscard]] Network rewire_edges(const Network& network, std::size_t attempts_per_edge, RandomStream& random);

/// Removes a random `fraction` of the edges; the count is rounded to the nearest integer.
[[nodiscard]] Network drop_edges(const Network& network, double fraction, RandomStream& random);

}  // namespace driversweep::randomize
