// Prints MEXCOwalk's modules, one per line. Usage: find_modules MUTATIONS NETWORK
#include <driversweep/io/load_study.hpp>
#include <driversweep/methods/mexcowalk/mexcowalk.hpp>
#include <driversweep/randomize/datasets.hpp>
#include <exception>
#include <iostream>

int main(int argc, char** argv) try {
  using namespace driversweep;
  namespace mexcowalk = methods::mexcowalk;
  if (argc != 3) {
    std::cerr << "usage: find_modules MUTATIONS NETWORK\n";
    return 2;
  }
  io::InputFiles files;
  files.cohort.mutations = {argv[1]};
  files.networks = {{.name = "network", .edges = argv[2]}};
  const Study study = io::load_study(files);

  const Dataset observed = randomize::DatasetFactory{study, 1}.get_dataset({});
  const mexcowalk::Options options{.beta = 0.4, .k_total = 100};
  const auto result = mexcowalk::make_solver(study)->solve_points(observed, {&options, 1}, {});
  for (const Genes& module : result.point_results.front().modules) std::cout << study.genes.join_names(module) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
