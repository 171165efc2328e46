#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/cohort_names.hpp"
#include "driversweep/core/dataset.hpp"
#include "driversweep/core/parameter.hpp"
#include "driversweep/io/input_files.hpp"

namespace driversweep::sweep {

/// One method's grid: the Cartesian product of `tasks` and `points`.
struct MethodGrid {
  std::string method;
  std::vector<Settings> tasks;   ///< The parameters of Stage::start and Stage::task, defaults included.
  std::vector<Settings> points;  ///< The parameters of Stage::point.

  void serialize(auto& archive) { archive(method, tasks, points); }
};

/// A validated and resolved sweep file, including command-line overrides.
struct Sweep {
  std::uint64_t seed = 1;
  io::InputFiles inputs;
  std::vector<MethodGrid> grids;
  CohortSplit cohort_split = CohortSplit::none;
  std::map<Randomization, std::uint32_t> replicate_counts;
  bool keep_modules = false;  ///< Whether replicates keep their modules and pairs.
  bool screen = true;
  std::map<std::string, std::string> slurm_options;  ///< `sbatch` options by their long names.
  std::string text;                                  ///< All of the above as TOML, with absolute paths.

  void serialize(auto& archive) {
    archive(seed, inputs, grids, cohort_split, replicate_counts, keep_modules, screen, slurm_options, text);
  }
};

}  // namespace driversweep::sweep
