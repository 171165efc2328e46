#include "sweep/planning/notes.hpp"

#include <format>

#include "core/format.hpp"
#include "core/permutation_p.hpp"
#include "methods/registry.hpp"
#include "sweep/planning/tasks.hpp"

namespace driversweep::sweep {
namespace {

constexpr std::size_t compute_min_replicate_count() {
  std::size_t replicate_count = 1;
  while (compute_permutation_p(0, replicate_count) > significance_level) ++replicate_count;
  return replicate_count;
}

}  // namespace

std::vector<std::string> collect_sweep_warnings(const Sweep& sweep) {
  std::vector<std::string> warnings;
  for (const auto& [randomization, count] : sweep.replicate_counts) {
    std::vector<std::string_view> unsupported_methods;
    for (const MethodGrid& grid : sweep.grids)
      if (!is_applicable_randomization(randomization, grid, !sweep.inputs.networks.empty()))
        unsupported_methods.push_back(methods::find_method(grid.method)->title);
    if (!unsupported_methods.empty())
      warnings.push_back(std::format("{} does not apply to {}, which will run without it.", get_name(randomization),
                                     join(unsupported_methods, " or ")));
    if (unsupported_methods.size() < sweep.grids.size() && is_null_model(randomization) &&
        count < compute_min_replicate_count())
      warnings.push_back(std::format(
          "{} = {} is too few replicates for any p to reach {}: the smallest is {:.2g}. Use at least {}, better 1000.",
          get_name(randomization), count, significance_level, compute_permutation_p(0, count),
          compute_min_replicate_count()));
  }
  return warnings;
}

}  // namespace driversweep::sweep
