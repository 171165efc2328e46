// Prints the processor seconds that the analysis of a results file takes: bench_scheduling RESULTS.h5

#include <ctime>
#include <iostream>

#include "analysis/analyse.hpp"
#include "methods/registry.hpp"
#include "sweep/open_results.hpp"

int main(int argc, char** argv) try {
  using namespace driversweep;
  if (argc != 2) throw std::invalid_argument{"usage: bench_scheduling RESULTS.h5"};
  const store::ResultsFile results = sweep::open_results(argv[1]);
  const Study& study = results.get_study();
  const std::clock_t start_time = std::clock();
  static_cast<void>(analysis::analyse_results(results, study, methods::get_methods()));
  std::cout << static_cast<double>(std::clock() - start_time) / CLOCKS_PER_SEC << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
