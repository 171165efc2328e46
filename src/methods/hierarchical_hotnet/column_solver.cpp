// Conjugate gradients on A = D / (1 − β) − W, with one column per SIMD lane. With W = L + U, the preconditioner is the
// diagonal incomplete Cholesky factorization (P − U) P⁻¹ (P − L), which eliminates the nodes of low degree first. In
// Eisenstat's form an iteration visits each entry of W once.
#include "methods/hierarchical_hotnet/column_solver.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>
#include <type_traits>
#include <utility>

#include "core/cancellation.hpp"

// A row is an array of SIMD vectors, which sizeless vector types cannot form.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/hierarchical_hotnet/column_solver.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driversweep::methods::hierarchical_hotnet::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Below this β, G is close to its limit of 1 / volume, so the solver computes the difference, in double precision.
constexpr double small_beta = 0.1;

/// A part of W, with each row padded to a multiple of `group_size` entries by the index of a row of zeros.
struct PaddedRows {
  static constexpr std::size_t group_size = 4;

  void push_row(const RankedGraph& graph, Node node, Node first_column, Node end_column) {
    const std::vector<Node>& neighbours = graph.neighbours[node];
    columns.insert(columns.end(), std::ranges::lower_bound(neighbours, first_column),
                   std::ranges::lower_bound(neighbours, end_column));
    columns.resize(hwy::RoundUpTo(columns.size(), group_size), graph.get_node_count());
    offsets.push_back(static_cast<std::uint32_t>(columns.size()));
  }

  std::vector<std::uint32_t> offsets{0};
  std::vector<Node> columns;
};

template <class Real>
class ConjugateGradients final : public ColumnSolver {
 public:
  ConjugateGradients(const RankedGraph& graph, double beta, std::vector<Node> nodes, Node hub_count)
      : node_count_{graph.get_node_count()},
        nodes_{std::move(nodes)},
        source_{beta / (1 - beta)},
        initial_value_{static_cast<Real>(beta < small_beta ? 1 / graph.compute_volume() : 0)} {
    for (Node node = node_count_; node-- > 0;) {
      upper_.push_row(graph, node, node, node_count_);
      const double diagonal = graph.get_degree(node) / (1 - beta);
      double pivot = diagonal;
      for (const Node other : graph.neighbours[node]) pivot -= rows_[other].inverse_pivot;  // Still 0 if other < node.
      const auto inverse_pivot = static_cast<Real>(1 / pivot);
      rows_[node] = {static_cast<Real>(pivot), inverse_pivot, static_cast<Real>(2.0 / inverse_pivot - diagonal),
                     static_cast<Real>(-source_ * initial_value_ * graph.get_degree(node))};
    }
    set_hub_count(graph, 0);
    if (hub_count == 0) return;
    for (const Node node : nodes_) hub_rows_[node].resize(hub_count);
    solve_batches(std::views::iota(Node{0}, hub_count) | std::ranges::to<std::vector>(), negligible_entry,
                  [&](Node hub, std::span<ColumnEntry> entries) {
                    for (const auto& [node, value] : entries) hub_rows_[node][hub] = value;
                  });
    set_hub_count(graph, hub_count);
  }

  void solve_columns(std::span<const Node> columns, double min_value, const Visitor& visit) override {
    std::vector<Node> other_columns;
    for (const Node column : columns) {
      if (column >= hub_count_) {
        other_columns.push_back(column);
        continue;
      }
      std::size_t count = 0;
      for (const Node row : nodes_)
        if (const float value = hub_rows_[row][column]; value >= min_value) entries_[count++] = {row, value};
      visit(column, std::span{entries_}.first(count));
    }
    solve_batches(other_columns, min_value, visit);
  }

 private:
  /// The lanes of a row fill one cache line.
  static constexpr std::size_t lane_count = 64 / sizeof(Real);
  /// The limit on the last step of any entry, relative to its value. In an interaction network, the remaining error is
  /// 10 to 50 times smaller than that step. At a small β it can be larger.
  static constexpr double tolerance = std::is_same_v<Real, float> ? 1e-5 : 1e-7;
  using Tag = hn::CappedTag<Real, lane_count>;
  static constexpr Tag tag{};
  static constexpr std::size_t vector_size = hn::MaxLanes(tag);
  static constexpr std::size_t vector_count = lane_count / vector_size;

  struct alignas(lane_count * sizeof(Real)) Lanes : std::array<Real, lane_count> {};

  struct RowCoefficients {
    Real pivot = 0;
    Real inverse_pivot = 0;
    Real correction = 0;  ///< A = (P − L) + (P − U) − diag(correction).
    Real initial_residual = 0;
  };

  struct RowState {
    Lanes solution;
    Lanes residual;
    Lanes direction;
  };

  void set_hub_count(const RankedGraph& graph, Node hub_count) {
    hub_count_ = hub_count;
    lower_ = hub_edges_ = {};
    for (Node node = hub_count; node < node_count_; ++node) {
      hub_edges_.push_row(graph, node, 0, hub_count);
      lower_.push_row(graph, node, hub_count, node);
    }
  }

  void solve_batches(std::span<const Node> columns, double min_value, const Visitor& visit) {
    for (const auto batch : columns | std::views::chunk(std::ptrdiff_t{lane_count})) {
      throw_if_cancelled();
      const Lanes step_sizes = iterate_batch(batch, static_cast<Real>(20 * min_value));
      std::array<std::size_t, lane_count> counts{};
      for (const Node row : nodes_) {
        for (std::size_t lane = 0; lane < batch.size(); ++lane) {
          const Real value = states_[row].solution[lane] + step_sizes[lane] * steps_[row][lane];
          entries_[lane * nodes_.size() + counts[lane]] = {row, static_cast<float>(value)};
          counts[lane] += value >= min_value ? 1 : 0;
        }
      }
      for (std::size_t lane = 0; lane < batch.size(); ++lane)
        visit(batch[static_cast<std::ptrdiff_t>(lane)],
              std::span{entries_}.subspan(lane * nodes_.size(), counts[lane]));
    }
  }

  static HWY_INLINE auto load_vector(const Lanes& lanes, std::size_t index) {
    return hn::Load(tag, lanes.data() + index * vector_size);
  }
  static HWY_INLINE void store_vector(hn::Vec<Tag> vector, Lanes& lanes, std::size_t index) {
    hn::Store(vector, tag, lanes.data() + index * vector_size);
  }

  /// Calls visit(index, sum) for each SIMD vector of the sum of `steps_` over row `row_index` of `matrix`.
  HWY_INLINE void sum_row(const PaddedRows& matrix, std::size_t row_index, auto visit) const {
    hn::Vec<Tag> sums[vector_count];
    for (auto& sum : sums) sum = hn::Zero(tag);
    const Lanes* const steps = steps_.data();
    const Node* const columns_end = std::to_address(matrix.columns.end());
    const Node* const end = matrix.columns.data() + matrix.offsets[row_index + 1];
    for (const Node* group = matrix.columns.data() + matrix.offsets[row_index]; group != end;
         group += PaddedRows::group_size) {
      hwy::Prefetch(group + std::min<std::ptrdiff_t>(256, columns_end - group));
#pragma GCC unroll 4
      for (std::size_t index = 0; index < vector_count; ++index)
        sums[index] += (load_vector(steps[group[0]], index) + load_vector(steps[group[1]], index)) +
                       (load_vector(steps[group[2]], index) + load_vector(steps[group[3]], index));
    }
#pragma GCC unroll 4
    for (std::size_t index = 0; index < vector_count; ++index) visit(index, sums[index]);
  }

  struct Step {
    Lanes curvature{};     ///< step · A step.
    Lanes max_fraction{};  ///< The maximum of |step| / (|solution| + offset).
  };

  /// Updates the direction, and solves (P − L) step = direction.
  Step compute_step(const Lanes& momentum, Real offset) {
    Step result;
    for (Node node = hub_count_; node < node_count_; ++node) {
      const RowCoefficients row = rows_[node];
      RowState& state = states_[node];
      sum_row(lower_, node - hub_count_, [&](std::size_t index, auto sum) HWY_ATTR {
        const auto direction = hn::Set(tag, row.pivot) * load_vector(state.residual, index) +
                               load_vector(momentum, index) * load_vector(state.direction, index);
        const auto step = (direction + sum) * hn::Set(tag, row.inverse_pivot);
        store_vector(direction, state.direction, index);
        store_vector(step, steps_[node], index);
        const auto curvature = step * (direction + direction - hn::Set(tag, row.correction) * step);
        store_vector(load_vector(result.curvature, index) + curvature, result.curvature, index);
        const auto fraction = hn::Abs(step) / (hn::Abs(load_vector(state.solution, index)) + hn::Set(tag, offset));
        store_vector(hn::Max(load_vector(result.max_fraction, index), fraction), result.max_fraction, index);
      });
    }
    return result;
  }

  /// Updates the solution and the residual, overwrites `steps_`, and returns residual · P residual.
  Lanes apply_step(const Lanes& step_sizes) {
    Lanes norms{};
    for (Node node = node_count_; node-- > hub_count_;) {
      const RowCoefficients row = rows_[node];
      RowState& state = states_[node];
      sum_row(upper_, node_count_ - 1 - node, [&](std::size_t index, auto sum) HWY_ATTR {
        const auto step = load_vector(steps_[node], index);
        const auto step_size = load_vector(step_sizes, index);
        const auto remainder = (load_vector(state.direction, index) - hn::Set(tag, row.correction) * step + sum) *
                               hn::Set(tag, row.inverse_pivot);
        const auto residual = load_vector(state.residual, index) - step_size * (step + remainder);
        store_vector(remainder, steps_[node], index);
        store_vector(residual, state.residual, index);
        store_vector(load_vector(state.solution, index) + step_size * step, state.solution, index);
        store_vector(load_vector(norms, index) + hn::Set(tag, row.pivot) * residual * residual, norms, index);
      });
    }
    return norms;
  }

  /// Sets the initial solution and residual of `columns`, and returns residual · P residual.
  Lanes initialize_batch(std::span<const Node> columns) {
    for (Node hub = 0; hub < hub_count_; ++hub) {
      for (std::size_t lane = 0; lane < columns.size(); ++lane) {
        states_[hub].solution[lane] = hub_rows_[columns[lane]][hub];
        steps_[hub][lane] = states_[hub].solution[lane] - initial_value_;
      }
    }
    for (Node node = hub_count_; node < node_count_; ++node) {
      RowState& state = states_[node];
      sum_row(hub_edges_, node - hub_count_, [&](std::size_t index, auto sum) HWY_ATTR {
        store_vector(hn::Set(tag, initial_value_), state.solution, index);
        store_vector(hn::Zero(tag), state.residual, index);
        store_vector(sum + hn::Set(tag, rows_[node].initial_residual), state.direction, index);
        store_vector(hn::Zero(tag), steps_[node], index);
      });
    }
    std::fill_n(steps_.begin(), hub_count_, Lanes{});
    for (std::size_t lane = 0; lane < columns.size(); ++lane)
      states_[columns[lane]].direction[lane] += static_cast<Real>(source_);
    Lanes step_sizes;
    step_sizes.fill(-1);
    return apply_step(step_sizes);
  }

  /// Returns the sizes of the last step, which is not yet added to the solution. A converged lane takes no more steps.
  /// Entries below `offset` need only the absolute accuracy of an entry of that value.
  Lanes iterate_batch(std::span<const Node> columns, Real offset) {
    Lanes norms = initialize_batch(columns);
    Lanes momentum{};
    std::array<bool, lane_count> is_active{};
    std::fill_n(is_active.begin(), columns.size(), true);
    while (true) {
      const Step step = compute_step(momentum, offset);
      Lanes step_sizes{};
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        is_active[lane] &= std::min(norms[lane], step.curvature[lane]) >= std::numeric_limits<Real>::min();
        if (!is_active[lane]) continue;
        step_sizes[lane] = norms[lane] / step.curvature[lane];
        is_active[lane] = step_sizes[lane] * step.max_fraction[lane] > tolerance;
      }
      if (!std::ranges::contains(is_active, true)) return step_sizes;
      const Lanes next_norms = apply_step(step_sizes);
      for (std::size_t lane = 0; lane < lane_count; ++lane)
        momentum[lane] = is_active[lane] ? next_norms[lane] / norms[lane] : 0;
      norms = next_norms;
    }
  }

  Node node_count_;
  Node hub_count_ = 0;
  std::vector<Node> nodes_;
  double source_;
  Real initial_value_;
  PaddedRows hub_edges_;  ///< The first `hub_count_` columns of L, without the hubs' rows.
  PaddedRows lower_;      ///< The other columns.
  PaddedRows upper_;      ///< By descending row.
  std::vector<RowCoefficients> rows_ = std::vector<RowCoefficients>(node_count_);
  std::vector<std::vector<float>> hub_rows_ = std::vector<std::vector<float>>(node_count_);  ///< For each of `nodes_`.
  std::vector<RowState> states_ = std::vector<RowState>(node_count_);
  std::vector<Lanes> steps_ = std::vector<Lanes>(node_count_ + 1);  ///< The last row stays 0.
  std::vector<ColumnEntry> entries_ = std::vector<ColumnEntry>(lane_count * nodes_.size());
};

std::unique_ptr<ColumnSolver> make_conjugate_gradients(const RankedGraph& graph, double beta, std::vector<Node> nodes,
                                                       Node hub_count) {
  if (beta >= small_beta) return std::make_unique<ConjugateGradients<float>>(graph, beta, std::move(nodes), hub_count);
  // A must stay positive definite after rounding, and G is constant below this β.
  return std::make_unique<ConjugateGradients<double>>(graph, std::max(beta, 1e-12), std::move(nodes), hub_count);
}

}  // namespace
}  // namespace driversweep::methods::hierarchical_hotnet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driversweep::methods::hierarchical_hotnet {

HWY_EXPORT(make_conjugate_gradients);

std::unique_ptr<ColumnSolver> make_column_solver(const RankedGraph& graph, double beta, std::vector<Node> nodes,
                                                 Node hub_count) {
  return HWY_DYNAMIC_DISPATCH(make_conjugate_gradients)(graph, beta, std::move(nodes), hub_count);
}

}  // namespace driversweep::methods::hierarchical_hotnet
#endif
