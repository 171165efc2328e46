#include "diffusion/exact_solver.hpp"

#include <petscksp.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <stdexcept>

#include "diffusion/block.hpp"
#include "diffusion/petsc.hpp"
#include "driversweep/diffusion/runtime.hpp"

namespace driversweep::diffusion {
namespace {

constexpr double relative_residual = 1e-14;
/// A solution with a larger backward error is rejected, even if the solver reports convergence.
constexpr double max_backward_error = 1e-12;
/// The sweeps that give the initial guesses of a batch of columns. They cost about as much as one solve from zero, and
/// leave PETSc few iterations at a typical β.
constexpr std::size_t warm_start_sweep_count = 15;
/// Below this β, those sweeps can leave a larger residual than a guess of zero, which PETSc reports as divergence.
constexpr double min_warm_start_beta = 0.01;

using OwnedMat = PetscOwner<Mat, MatDestroy>;
using OwnedVec = PetscOwner<Vec, VecDestroy>;
using OwnedKsp = PetscOwner<KSP, KSPDestroy>;

OwnedVec make_vector(PetscInt size) {
  Vec vector = nullptr;
  check_petsc(VecCreateSeq(PETSC_COMM_SELF, size, &vector));
  return OwnedVec{vector};
}

OwnedKsp make_solver(Mat matrix) {
  KSP solver = nullptr;
  check_petsc(KSPCreate(PETSC_COMM_SELF, &solver));
  OwnedKsp owned{solver};
  check_petsc(KSPSetOperators(solver, matrix, matrix));
  check_petsc(KSPSetType(solver, KSPCG));
  PC preconditioner = nullptr;
  check_petsc(KSPGetPC(solver, &preconditioner));
  // Symmetric Gauss-Seidel in Eisenstat's form costs no more than a matrix-vector product.
  check_petsc(PCSetType(preconditioner, PCEISENSTAT));
  check_petsc(PCEisenstatSetNoDiagonalScaling(preconditioner, PETSC_TRUE));
  check_petsc(KSPSetTolerances(solver, relative_residual, 0, PETSC_DEFAULT, 100'000));
  check_petsc(KSPSetFromOptions(solver));
  return owned;
}

double compute_norm(Vec vector) {
  double result = 0;
  check_petsc(VecNorm(vector, NORM_2, &result));
  return result;
}

}  // namespace

/// The cores of all components, symmetrically scaled to a unit diagonal. The matrix is symmetric, with eigenvalues in
/// [β, 2 − β].
struct ExactSolver::Core {
  Core(const Walk& walk, const ReducedSystem& system)
      : index_by_row(system.get_row_count()), scale(system.get_row_count()) {
    start_petsc();
    for (std::size_t component = 0; component < system.core_ends.size(); ++component)
      for (RowId row = walk.component_offsets[component]; row < system.core_ends[component]; ++row) {
        index_by_row[row] = static_cast<PetscInt>(rows.size());
        scale[row] = 1 / std::sqrt(system.diagonal[row]);
        rows.push_back(row);
      }
    columns.reserve(system.columns.size() + rows.size());
    values.reserve(columns.capacity());
    for (const RowId row : rows) add_row(system, row);
    const auto size = static_cast<PetscInt>(rows.size());
    Mat raw_matrix = nullptr;
    check_petsc(MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, size, size, offsets.data(), columns.data(), values.data(),
                                          &raw_matrix));
    matrix.reset(raw_matrix);
    check_petsc(MatSetOption(raw_matrix, MAT_SPD, PETSC_TRUE));
    for (OwnedVec* vector : {&right_hand_side, &solution, &residual_vector}) *vector = make_vector(size);
    solver = make_solver(raw_matrix);
  }

  void add_row(const ReducedSystem& system, RowId row) {
    const auto add_entry = [&](RowId column, double value) {
      columns.push_back(index_by_row[column]);
      values.push_back(value);
    };
    std::uint32_t entry_index = system.offsets[row];
    const auto add_entries_before = [&](RowId end) {
      for (; entry_index < system.offsets[row + 1] && system.columns[entry_index] < end; ++entry_index)
        add_entry(system.columns[entry_index],
                  -system.couplings[entry_index] * (scale[row] * scale[system.columns[entry_index]]));
    };
    add_entries_before(row);
    add_entry(row, 1);
    add_entries_before(system.get_row_count());
    offsets.push_back(static_cast<PetscInt>(columns.size()));
  }

  /// Replaces the folded sources of the core's rows by their solution.
  void solve(std::span<double> row_values, std::span<const double> guess) const {
    const auto fill_vector = [&](Vec vector, auto get_value) {
      double* entries = nullptr;
      check_petsc(VecGetArrayWrite(vector, &entries));
      for (const RowId row : rows) entries[index_by_row[row]] = get_value(row);
      check_petsc(VecRestoreArrayWrite(vector, &entries));
    };
    fill_vector(right_hand_side.get(), [&](RowId row) { return row_values[row] * scale[row]; });
    fill_vector(solution.get(), [&](RowId row) { return guess.empty() ? 0 : guess[row] / scale[row]; });
    check_petsc(KSPSetInitialGuessNonzero(solver.get(), guess.empty() ? PETSC_FALSE : PETSC_TRUE));
    run_ksp();
    const double* solution_values = nullptr;
    check_petsc(VecGetArrayRead(solution.get(), &solution_values));
    for (const RowId row : rows) row_values[row] = solution_values[index_by_row[row]] * scale[row];
    check_petsc(VecRestoreArrayRead(solution.get(), &solution_values));
  }

  void run_ksp() const {
    check_petsc(KSPSolve(solver.get(), right_hand_side.get(), solution.get()));
    KSPConvergedReason reason{};
    check_petsc(KSPGetConvergedReason(solver.get(), &reason));
    if (reason < 0)
      throw std::runtime_error{std::format("a diffusion solve did not converge (PETSc: {}){}",
                                           KSPConvergedReasons[reason], format_petsc_options_hint())};
    check_petsc(MatResidual(matrix.get(), right_hand_side.get(), solution.get(), residual_vector.get()));
    const double residual = compute_norm(residual_vector.get());
    const double norm_sum = compute_norm(right_hand_side.get()) + compute_norm(solution.get());
    if (!(residual <= max_backward_error * norm_sum))
      throw std::runtime_error{
          std::format("a diffusion solve did not converge: its relative residual is {:.1e}, and cuts need {:.0e}{}",
                      residual / norm_sum, relative_residual, format_petsc_options_hint())};
  }

  std::vector<RowId> rows;
  std::vector<PetscInt> index_by_row;  ///< The index in `rows` of each core row.
  std::vector<double> scale;
  std::vector<PetscInt> offsets{0};
  std::vector<PetscInt> columns;
  std::vector<double> values;
  OwnedMat matrix;
  OwnedVec right_hand_side;
  OwnedVec solution;
  OwnedVec residual_vector;
  OwnedKsp solver;
};

ExactSolver::ExactSolver(const Walk& walk, const ReducedSystem& system) : walk_{walk}, system_{system} {}
ExactSolver::~ExactSolver() = default;

// The stationary heat is β S x, where (S − (1 − β) W) x = `heat`.
void ExactSolver::solve_from_guess(std::span<double> heat, std::span<const double> guess) {
  if (heat.empty()) return;
  if (!core_) core_ = std::make_unique<Core>(walk_, system_);
  std::vector<double> row_values(heat.size());
  for (Node node = 0; node < walk_.get_node_count(); ++node) row_values[system_.row_by_node[node]] = heat[node];
  const std::vector<RowId>& core_ends = system_.core_ends;
  for (std::size_t component = 0; component < core_ends.size(); ++component)
    for (RowId row = walk_.component_offsets[component + 1]; row-- > core_ends[component];)
      if (row_values[row] != 0)
        system_.propagate_source(row, row_values[row],
                                 [&](RowId column, double increment) { row_values[column] += increment; });
  core_->solve(row_values, guess);
  ++solve_count_;
  for (std::size_t component = 0; component < core_ends.size(); ++component)
    for (RowId row = core_ends[component]; row < walk_.component_offsets[component + 1]; ++row) {
      double sum = row_values[row];
      for (std::uint32_t entry_index = system_.offsets[row]; entry_index < system_.offsets[row + 1]; ++entry_index)
        sum += system_.couplings[entry_index] * row_values[system_.columns[entry_index]];
      row_values[row] = sum / system_.diagonal[row];
    }
  for (Node node = 0; node < walk_.get_node_count(); ++node)
    heat[node] = walk_.beta * walk_.strength[node] * row_values[system_.row_by_node[node]];
}

void ExactSolver::solve_columns(std::span<const Node> sources,
                                const std::function<void(Node, std::span<const double>)>& visit) {
  if (sources.empty()) return;
  // A solver that the user selects starts from zero: a direct one accepts no initial guess.
  const std::size_t sweep_count =
      walk_.beta >= min_warm_start_beta && format_petsc_options_hint().empty() ? warm_start_sweep_count : 0;
  std::vector<ReachRequest> requests;
  for (const Node source : sources) requests.push_back({source});
  const auto is_same_component = [&](const ReachRequest& a, const ReachRequest& b) {
    return walk_.component[a.node] == walk_.component[b.node];
  };
  std::vector<double> column;
  for (const std::span<const ReachRequest> group : requests | std::views::chunk_by(is_same_component)) {
    const std::uint32_t component = walk_.component[group.front().node];
    std::vector<double> guess(sweep_count > 0 ? walk_.get_node_count() : 0);
    for (BlockSolver<double> estimator{walk_, system_, group, /*use_boundary=*/false}; estimator.has_next_batch();)
      for (std::size_t lane = 0; const ReachRequest& request : estimator.estimate_next_batch(sweep_count)) {
        const Node source = request.node;
        if (sweep_count > 0)
          for (Node node = walk_.component_offsets[component]; node < walk_.component_offsets[component + 1]; ++node)
            guess[system_.row_by_node[node]] = estimator.get_value(lane, node) / (walk_.beta * walk_.strength[source]);
        ++lane;
        column.assign(walk_.get_node_count(), 0);
        // Uses a unit source, because extreme heat values would overflow or underflow the solver's sums of squares.
        column[source] = 1;
        solve_from_guess(column, guess);
        for (double& weight : column) weight *= walk_.heat[source];
        visit(source, column);
      }
  }
}

}  // namespace driversweep::diffusion
