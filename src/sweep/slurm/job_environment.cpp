#include "sweep/slurm/job_environment.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

namespace driversweep::sweep {
namespace {

bool has_any_prefix(std::string_view entry, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return entry.starts_with(prefix); });
}

bool is_allocation_variable(std::string_view entry) {
  constexpr auto allocation_prefixes = std::to_array<std::string_view>({"SLURM_", "SLURMD_", "SRUN_", "PMI_", "PMIX_"});
  constexpr auto setting_prefixes = std::to_array<std::string_view>(
      {"SLURM_CONF", "SLURM_CLUSTERS=", "SLURM_JWT=", "SLURM_SACK_", "SLURM_MPI_TYPE=", "SLURM_PMIX_", "PMIX_MCA_"});
  // srun exports these two, although they have the prefix of a setting.
  constexpr auto step_prefixes = std::to_array<std::string_view>({"SLURM_MPI_TYPE=none", "SLURM_PMIX_MAPPING_SERV="});
  return has_any_prefix(entry, step_prefixes) ||
         (has_any_prefix(entry, allocation_prefixes) && !has_any_prefix(entry, setting_prefixes));
}

}  // namespace

std::vector<std::string> remove_allocation_variables(std::vector<std::string> environment) {
  if (std::ranges::any_of(environment, [](const std::string& entry) { return entry.starts_with("SLURM_JOB_ID="); }))
    std::erase_if(environment, is_allocation_variable);
  return environment;
}

}  // namespace driversweep::sweep
