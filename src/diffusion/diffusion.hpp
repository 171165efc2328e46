#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "driversweep/core/ids.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep::diffusion {

/// A directed edge of a diffusion, with proven bounds on its weight F[target, source].
struct Arc {
  GeneId source{};
  GeneId target{};
  double low = 0;
  double high = 0;

  /// True if the bounds are equal, as after a PETSc solve of the source's column.
  [[nodiscard]] bool is_exact() const { return low == high; }
};

struct DiffusionOptions {
  double beta = 0.4;          ///< Restart probability per step, in (0, 1).
  bool use_screening = true;  ///< If false, scan_arcs() computes every weight exactly.
};

struct ScanOptions {
  double min_weight = 0;  ///< Arcs whose upper bound is below this value are omitted.
  /// The target width of the bounds, as a fraction of the weight. Narrower bounds take longer.
  double relative_width = 0.02;
};

/// Receives a batch of arcs and returns `min_weight` for the remainder of the scan, which it may increase.
using ArcSink = std::function<double(std::span<const Arc>)>;

/// F = β (I − (1 − β) T)⁻¹ diag(heat), where T is the column-normalized weight matrix. F is never materialized:
/// screening bounds its entries, and PETSc solves for single columns. A solve that does not converge throws
/// std::runtime_error.
class Diffusion {
 public:
  /// `weights` is parallel to network.neighbours.entries and symmetric; an edge of weight 0 is ignored, and an empty
  /// `weights` means that all are 1. `heat` has an entry ≥ 0 for each gene.
  Diffusion(const Network& network, std::span<const double> weights, std::span<const double> heat,
            const DiffusionOptions& options = {});
  Diffusion(const Diffusion&) = delete;
  Diffusion& operator=(const Diffusion&) = delete;
  ~Diffusion();

  /// The gene count of the study.
  [[nodiscard]] std::size_t get_gene_count() const;
  /// The genes with positive heat and an edge, by connected component. Only these can be in a module.
  [[nodiscard]] std::vector<Genes> get_heated_components() const;
  /// The arcs between neighbours with positive heat, with closed-form lower bounds (no solve or screening).
  [[nodiscard]] std::vector<Arc> compute_neighbour_arcs() const;

  /// Passes to `sink`, once each, all arcs between two of `genes` whose weight may be ≥ options.min_weight. Genes
  /// without heat or without an edge are skipped.
  void scan_arcs(std::span<const GeneId> genes, const ScanOptions& options, const ArcSink& sink);
  /// Narrows the bounds of `arcs` by screening, to a target of `relative_width` times their upper bound. Does not use
  /// PETSc, and ignores DiffusionOptions::use_screening.
  void tighten_bounds(std::span<Arc> arcs, double relative_width);
  /// Sets both bounds of `arcs` to the exact weight, with one PETSc solve per source.
  void compute_exact_weights(std::span<Arc> arcs);
  /// The weight of each arc from `a` to `b`, accurate to about two digits, by screening only.
  [[nodiscard]] std::vector<double> approximate_weights(std::span<const Edge> edges);

  /// β (I − (1 − β) T)⁻¹ sources, by one PETSc solve. Both vectors have an entry for each gene; the result is 0 for a
  /// gene without an edge. The constructor's `heat` is not used.
  [[nodiscard]] std::vector<double> diffuse_heat(std::span<const double> sources);

  /// The number of linear systems solved by PETSc.
  [[nodiscard]] std::size_t get_solve_count() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driversweep::diffusion
