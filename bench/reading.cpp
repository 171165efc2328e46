// Prints the CPU seconds to load a sweep's inputs, as the minimum of 7 runs.

#include <iostream>
#include <stdexcept>

#include "driversweep/io/load_study.hpp"
#include "sweep/config/sweep_file.hpp"
#include "timing.hpp"

int main(int argc, char** argv) try {
  using namespace driversweep;
  if (argc != 2) throw std::invalid_argument{"usage: bench_reading 'TEXT OF A SWEEP FILE'"};
  const io::InputFiles files = sweep::parse_sweep(argv[1]).inputs;
  std::cout << measure_min_cpu_seconds(7, [&](std::uint32_t) { (void)io::load_study(files); }) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
