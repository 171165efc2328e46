#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "driversweep/core/dataset.hpp"

namespace driversweep::sweep {

/// Tasks whose durations are comparable.
struct DurationClass {
  std::string_view method;
  bool is_start = false;
  Randomization randomization = Randomization::none;

  auto operator<=>(const DurationClass&) const = default;
};

/// Estimates the core seconds of `pending_counts` tasks from the `durations` of the finished ones, in execution order.
/// Returns nullopt if too few comparable tasks have finished: the observed data is scored in full and fills the caches,
/// so its tasks can take 100 times as long as a replicate's.
[[nodiscard]] std::optional<double> estimate_remaining_seconds(
    const std::map<DurationClass, std::vector<float>>& durations,
    const std::map<DurationClass, double>& pending_counts);

}  // namespace driversweep::sweep
