// Prints the CPU seconds of a sweep's first random start or permutation.

#include <iostream>
#include <stdexcept>

#include "driversweep/diffusion/runtime.hpp"
#include "driversweep/io/load_study.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "methods/registry.hpp"
#include "sweep/config/sweep_file.hpp"
#include "timing.hpp"

int main(int argc, char** argv) try {
  using namespace driversweep;
  if (argc != 2) throw std::invalid_argument{"usage: bench_start 'TEXT OF A SWEEP FILE'"};
  const sweep::Sweep sweep = sweep::parse_sweep(argv[1]);
  const Study study = io::load_study(sweep.inputs);
  const sweep::MethodGrid& grid = sweep.grids.at(0);
  const Dataset dataset = randomize::DatasetFactory{study, sweep.seed}.get_dataset({});
  const auto solver = methods::find_method(grid.method)->make_solver(study, {});
  std::cout << measure_cpu_seconds([&] { (void)solver->run_start(dataset, grid.tasks.at(0), 0); }) << '\n';
  diffusion::stop_petsc();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
