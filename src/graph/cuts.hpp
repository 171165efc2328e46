#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "diffusion/diffusion.hpp"
#include "driversweep/core/ids.hpp"
#include "graph/heavy_arcs.hpp"

namespace driversweep::graph {

/// Weights whose relative difference is below this tolerance are tied.
inline constexpr double tie_tolerance = 1e-9;

/// Selects the threshold δ of a diffusion. The modules are the strongly connected components of the retained arcs.
struct CutRule {
  enum class Measure : std::uint8_t {
    total_genes,    ///< Total gene count of all modules.
    largest_module  ///< Gene count of the largest module.
  };

  /// The threshold. If unset, arcs are added in descending weight order, and δ is the weight of the first arc at which
  /// `measure` exceeds `limit`, or 0 if there is none. Thus {.limit = L - 1, .measure = largest_module, .min_size = 2}
  /// gives the maximum weight at which a module has L genes.
  std::optional<double> delta{};
  std::size_t limit = 0;
  Measure measure = Measure::total_genes;
  std::size_t min_size = 3;   ///< Smaller components are not modules. At least 2.
  bool keep_ties = false;     ///< If true, retain arcs ≥ δ (1 − tie_tolerance); else arcs > δ (1 + tie_tolerance).
  bool should_split = false;  ///< If true, apply split-and-extend to large modules.
};

struct Cut {
  double delta = 0;
  std::vector<Genes> modules;  ///< Sorted by descending size, then by gene ids.
};

/// These options never affect the modules.
struct CutOptions {
  std::size_t capacity = default_arc_capacity;  ///< Passed to collect_heavy_arcs().
  /// Estimate of a weight slightly below the minimum δ; 0 for none. An overestimate costs a second scan.
  double estimated_lower_bound = 0;
  /// If true, a δ found by `limit` is rounded up to 6 significant digits, for which the screen's bounds mostly suffice.
  bool should_round_delta = false;
};

/// Returns one cut per rule. Multiple rules cost little more than the one with the minimum δ. Each cut is bitwise
/// identical with and without the screen, and independent of the other rules.
[[nodiscard]] std::vector<Cut> compute_cuts(diffusion::Diffusion& diffusion, std::span<const CutRule> rules,
                                            const CutOptions& options = {});

}  // namespace driversweep::graph
