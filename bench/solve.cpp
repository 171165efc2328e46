// Prints the CPU seconds of a sweep's first task on the observed data, without reading or scoring, and then the real
// cells of its first point as NAME=VALUE.

#include <cstdio>
#include <print>
#include <stdexcept>

#include "driversweep/io/load_study.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "methods/registry.hpp"
#include "sweep/config/sweep_file.hpp"
#include "timing.hpp"

int main(int argc, char** argv) try {
  using namespace driversweep;
  if (argc != 2) throw std::invalid_argument{"usage: bench_solve 'TEXT OF A SWEEP FILE'"};
  const sweep::Sweep sweep = sweep::parse_sweep(argv[1]);
  const Study study = io::load_study(sweep.inputs);
  const sweep::MethodGrid& grid = sweep.grids.at(0);
  const Dataset dataset =
      randomize::DatasetFactory{study, sweep.seed}.get_dataset({.subcohort = {}, .network = no_network});
  SolverResult result;
  std::print("{}", measure_cpu_seconds([&] {
               result = methods::find_method(grid.method)
                            ->make_solver(study, {})
                            ->solve_points(dataset, {&grid.tasks.at(0), 1}, {});
             }));
  for (const auto& [name, cell] : result.point_results.at(0).cells)
    if (const auto* value = std::get_if<double>(&cell)) std::print(" {}={}", name, *value);
  std::println();
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
