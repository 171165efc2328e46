#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "driversweep/core/study.hpp"

namespace driversweep::randomize {

struct SimulationOptions {
  std::uint64_t seed = 1;
  std::size_t sample_count = 600;
  std::size_t gene_count = 1000;
  std::size_t edge_count = 0;  ///< 0 selects 4 * gene_count.
  std::size_t cancer_type_count = 3;
  std::size_t module_count = 3;       ///< Modules of five interacting, mutually exclusively altered genes.
  std::size_t pair_count = 2;         ///< Pairs of interacting pathways that are altered in the same samples.
  double coverage = 0.5;              ///< The fraction of samples that a planted module or pair covers.
  double type_effect = 0.5;           ///< The standard deviation of a gene's log odds across cancer types.
  double frequent_gene_fraction = 0;  ///< If positive, one more gene is altered in this fraction of samples.
  bool has_clinical_data = true;      ///< Whether to add survival and expression.
  bool has_copy_number = true;
};

struct Simulation {
  Study study;
  std::vector<Genes> modules;
  std::vector<std::array<Pathway, 2>> pairs;
  Genes independent_drivers;  ///< Interacting genes that are mutated independently of each other and of burden.
  Genes long_passengers;
};

/// Simulates a study with heterogeneous gene lengths, sample burdens and degrees. Drivers are mutated independently of
/// burden, and passengers in proportion to their length and to burden. Apart from the planted modules and pairs, genes
/// are independent given the cancer type, the burdens and their chromosomes. Throws InputError if the counts in
/// `options` are inconsistent.
[[nodiscard]] Simulation simulate_study(const SimulationOptions& options);

}  // namespace driversweep::randomize
