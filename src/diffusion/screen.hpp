#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "diffusion/block.hpp"
#include "diffusion/diffusion.hpp"
#include "diffusion/push.hpp"
#include "diffusion/walk.hpp"

namespace driversweep::diffusion {

/// Computes proven bounds on the arcs of a diffusion. Each node's reach is bounded by local push if that is cheap,
/// otherwise by vectorized sweeps, in single precision if the tolerance permits.
class Screen {
 public:
  Screen(const Walk& walk, const ReducedSystem& system);

  /// As Diffusion::scan_arcs, for `nodes` with positive heat in one component. Returns the final `min_weight`.
  double scan_arcs(std::vector<Node> nodes, const ScanOptions& options, const ArcSink& sink);
  /// As Diffusion::tighten_bounds, for arcs within connected components.
  void tighten_bounds(std::span<Arc*> arcs, double relative_width);

 private:
  class Scan;

  /// Returns false during the backoff after a failed push, because consecutive nodes have similar costs.
  bool should_try_push();
  void record_push(bool has_succeeded);
  /// Groups `requests` by component and precision, and calls run_solver(solver) with a BlockSolver for each group.
  void solve_in_blocks(std::vector<ReachRequest> requests, auto run_solver) const;

  const Walk& walk_;
  const ReducedSystem& system_;
  std::size_t push_budget_;
  Push push_;
  std::size_t backoff_length_ = 0;
  std::size_t backoff_elapsed_ = 0;
};

}  // namespace driversweep::diffusion
