#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "driversweep/core/method.hpp"

/// CDPMiner (Wang et al. 2023): pairs of pathways that are linked in a multiplex embedding and altered together.
namespace driversweep::methods::cdpminer {

/// The component of the method to omit.
enum class Ablation : std::uint8_t { none, topology, rna, attributes, embedding };

/// Whether a gene or copy-number event of both pathways counts as altering both.
enum class SharedGenes : std::uint8_t { exclude, count };

struct Options {
  double alpha = 0.3;
  double beta = 0.3;
  double lambda = 10;
  Ablation ablation = Ablation::none;
  SharedGenes shared_genes = SharedGenes::exclude;
  std::size_t top_gene_count = 2000;
  std::size_t pair_count = 10;
  std::size_t dimension_count = 70;
  std::size_t layer_count = 3;
  std::size_t epoch_count = 100;
  std::uint32_t start_count = 32;
};

/// A chosen pair. Its weight is the sum of the three terms.
struct PathwayPair {
  std::string pathway_a;
  std::string pathway_b;
  Genes genes_a;
  Genes genes_b;
  double link_term = 0;
  double coverage_term = 0;
  double driver_term = 0;
  double correlation = 0;
  double stability = missing_real;
};

struct Result {
  std::vector<PathwayPair> pairs;  ///< By descending weight.
  std::vector<std::string> notes;
};

[[nodiscard]] PointResult to_point_result(Result result);

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::cdpminer
