#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "driversweep/core/table.hpp"
#include "driversweep/randomize/datasets.hpp"

// Tests of gene sets that were fixed before the cohort was seen. Each set is compared with itself in each replicate.
namespace driversweep::analysis {

using ReplicateCounts = std::map<Randomization, std::uint32_t>;

/// The other randomizations test or resample a method's choice of genes, which a fixed set does not have.
constexpr bool tests_fixed_sets(Randomization randomization) {
  return randomization == Randomization::stratified_permutation || randomization == Randomization::fixed_margins;
}

/// Returns columns with a cell for each of `sets`: `overlap`, `expected_overlap`, `replicates`, `p` and `q` for
/// `stratified_permutation`, and `p_fixed_margins` and `q_fixed_margins`. `observed` is from `dataset_factory`.
/// Calls `on_replicate` after each replicate.
[[nodiscard]] std::vector<Column> test_gene_sets(randomize::DatasetFactory& dataset_factory, const Dataset& observed,
                                                 std::span<const Pathway> sets, const ReplicateCounts& replicate_counts,
                                                 const std::function<void()>& on_replicate);

/// Returns sentences for the user: how to read the tests of `set_count` sets, and which replicates are not used.
[[nodiscard]] std::vector<std::string> describe_gene_set_tests(const ReplicateCounts& replicate_counts,
                                                               std::size_t set_count);

}  // namespace driversweep::analysis
