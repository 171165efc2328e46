#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driversweep/core/method.hpp"

/// DriverWalk: ranks genes by their evidence of positive selection under a network prior, and groups the selected genes
/// by closeness and mutual exclusivity. docs/driverwalk.md describes the model.
namespace driversweep::methods::driverwalk {

struct Options {
  double beta = 0.4;
  std::optional<std::size_t> k_total{};  ///< If set, it replaces `fdr`.
  std::optional<double> fdr = 0.1;
  std::size_t min_module_size = 2;
};

/// A selected gene. The counts other than `sample_count` are of patients.
struct Driver {
  GeneId gene{};
  std::string name;
  std::optional<std::size_t> module_index;  ///< Into Result::modules.
  std::size_t sample_count = 0;             ///< The samples with any counted alteration of the gene.
  std::size_t silent_count = 0;
  std::size_t missense_count = 0;    ///< Includes in-frame indels.
  std::size_t truncating_count = 0;  ///< Nonsense, frameshift, splice site, nonstop and start loss.
  std::size_t copy_number_count = 0;
  std::size_t fusion_count = 0;
  std::size_t hotspot_count = 0;    ///< At its most often mutated missense or in-frame site.
  std::uint32_t hotspot_codon = 0;  ///< 0 if unknown.
  double expected_count = 0;        ///< Of non-silent mutations without selection; NaN for a gene without a mutation.
  double log_bayes_factor = 0;
  double network_log_odds = 0;  ///< What the networks add to the prior, relative to the mean mutated gene.
  double posterior = 0;
  double q = 0;
};

struct Result {
  std::vector<Driver> drivers;  ///< By descending posterior.
  std::vector<Genes> modules;   ///< In the order of their top-ranked genes.
  std::vector<std::string> notes;
};

[[nodiscard]] PointResult to_point_result(Result result);

/// `study` must outlive the solver, and hold mutation records (InputFiles::keeps_mutation_records).
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::driverwalk
