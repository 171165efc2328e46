#include <hwy/targets.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>

#include "driversweep/core/error.hpp"
#include "driversweep/diffusion/runtime.hpp"

namespace driversweep::diffusion {
namespace {

/// Highway's target name in lower case, except that AVX3 is named "avx512".
std::string get_target_name(std::int64_t target) {
  std::string name = target == HWY_AVX3 ? "avx512" : hwy::TargetName(target);
  std::ranges::transform(name, name.begin(), [](unsigned char character) { return std::tolower(character); });
  return name;
}

/// Best first; cached before any cap is applied.
const std::vector<std::int64_t>& get_supported_targets() {
  static const std::vector<std::int64_t> supported_targets = hwy::SupportedAndGeneratedTargets();
  return supported_targets;
}

}  // namespace

std::vector<std::string> list_instruction_sets() {
  std::vector<std::string> names;
  for (const std::int64_t target : get_supported_targets()) names.push_back(get_target_name(target));
  return names;
}

void cap_instruction_set(std::string_view name) {
  std::string supported_names;
  for (const std::int64_t target : get_supported_targets()) {
    // Better targets have lower bits.
    if (name.empty() || name == get_target_name(target)) return hwy::DisableTargets(name.empty() ? 0 : target - 1);
    supported_names += (supported_names.empty() ? "" : ", ") + get_target_name(target);
  }
  throw InputError{"this processor has no instruction set \"" + std::string{name} +
                   "\"; set DRIVERSWEEP_ISA to one of " + supported_names};
}

void cap_instruction_set_from_environment() {
  if (const char* name = std::getenv("DRIVERSWEEP_ISA")) cap_instruction_set(name);
}

}  // namespace driversweep::diffusion
