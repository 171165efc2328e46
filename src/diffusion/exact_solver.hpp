#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "diffusion/reduced_system.hpp"
#include "diffusion/walk.hpp"

namespace driversweep::diffusion {

/// Solves the walk's linear system, using a sequential PETSc KSP for the core. PETSC_OPTIONS selects the solver. A
/// result never depends on other solves.
class ExactSolver {
 public:
  ExactSolver(const Walk& walk, const ReducedSystem& system);
  ExactSolver(const ExactSolver&) = delete;
  ExactSolver& operator=(const ExactSolver&) = delete;
  ~ExactSolver();

  /// Replaces `heat` by the stationary heat β (I − (1 − β) T)⁻¹ heat. Throws std::runtime_error if the solve does not
  /// converge.
  void diffuse_heat(std::span<double> heat) { solve_from_guess(heat, {}); }
  /// Calls visit(source, column) with the column of F for each of `sources`, which must be sorted and distinct.
  void solve_columns(std::span<const Node> sources, const std::function<void(Node, std::span<const double>)>& visit);

  [[nodiscard]] std::size_t get_solve_count() const { return solve_count_; }

 private:
  struct Core;

  /// `guess` is the initial x of each row; empty for 0.
  void solve_from_guess(std::span<double> heat, std::span<const double> guess);

  const Walk& walk_;
  const ReducedSystem& system_;
  std::unique_ptr<Core> core_;  ///< Created by the first solve.
  std::size_t solve_count_ = 0;
};

}  // namespace driversweep::diffusion
