#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "diffusion/reduced_system.hpp"
#include "diffusion/walk.hpp"

namespace driversweep::diffusion {

/// The input of the vector kernels: one component of a ReducedSystem, with each row divided by its diagonal. Each lane
/// holds one request. The rows are the boundary, whose reach is known; the active rows, which are iterated; and the
/// eliminated rows. An active row's reach is z + shift, where z = coefficients · z + inflow + source − leak · shift.
template <class Real>
struct BlockData {
  static constexpr std::size_t lane_count = 128 / sizeof(Real);
  struct alignas(64) PerLane : std::array<Real, lane_count> {};

  struct Entry {
    RowId column = 0;
    Real coefficient = 0;
  };

  struct RowData {
    std::uint32_t first_entry = 0;
    std::uint32_t first_active_entry = 0;  ///< In an active row, the earlier entries have a boundary column.
    std::uint32_t end_entry = 0;
    std::uint32_t source_index = 0;  ///< Index into `sources`.
    Real leak = 0;                   ///< Includes the coefficients of the boundary columns.
    Real inverse_leak = 0;
    Real boundary_fraction = 0;  ///< The fraction of `leak` that is due to the boundary.
    Real mean_weight = 0;        ///< Proportional to `leak` times the diagonal.
  };

  /// A node, with the factors that convert a reach into the weights of its arcs.
  struct Target {
    Node node = 0;
    RowId row = 0;
    Real heat = 0;
    Real strength = 0;
  };

  std::vector<Entry> entries;
  std::vector<RowData> rows;
  std::vector<PerLane> values;   ///< For each row, its reach; z for the active rows until back_substitute().
  std::vector<PerLane> inflow;   ///< For each active row, its product with the boundary's reach.
  std::vector<PerLane> sources;  ///< Sparse; entry 0 is all zeros, for rows without a source.
  RowId boundary_end = 0;
  RowId core_end = 0;
  Real inverse_weight_sum = 0;  ///< Of `mean_weight` over the active rows.
  PerLane mean{};               ///< Mean reach of the active rows by `mean_weight`; known from heat conservation.
  PerLane shift{};
  PerLane max_change{};  ///< The maximum of |change| / leak in the last sweep.
};

/// For each lane, bounds on the true reach minus the computed one. Each interval contains 0.
template <class Real>
struct LaneErrors {
  BlockData<Real>::PerLane low{};
  BlockData<Real>::PerLane high{};
};

/// A node, and a bit for each lane in which it passes a test.
struct LaneMatch {
  Node node = 0;
  std::uint32_t lane_mask = 0;
};

/// The vector kernels of a BlockSolver, for one instruction set.
template <class Real>
struct BlockKernels {
  using Data = BlockData<Real>;
  using PerLane = Data::PerLane;

  /// Sets `inflow`, `mean` and `shift`, and sets z to inflow + source.
  void (*initialize_active_rows)(Data& block);
  /// One sweep of the active rows with the relaxation factor `omega`.
  void (*sweep_active_rows)(Data& block, Real omega);
  /// Bounds the error of the active rows, given that of the boundary.
  void (*compute_error_bounds)(const Data& block, const LaneErrors<Real>& boundary_errors, LaneErrors<Real>& result);
  /// Replaces z by the reach, and computes the reach of the eliminated rows.
  void (*back_substitute)(Data& block);
  /// The `targets` and lanes where (reach + offset) · max(heat, strength · scale) ≥ min_weight.
  std::vector<LaneMatch> (*select_targets)(const Data& block, std::span<const typename Data::Target> targets,
                                           const PerLane& offset, const PerLane& scale, Real min_weight);
};

/// Returns the kernels for the best instruction set that is currently enabled.
template <class Real>
[[nodiscard]] BlockKernels<Real> get_block_kernels();

}  // namespace driversweep::diffusion
