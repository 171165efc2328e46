#include "sweep/planning/remaining_time.hpp"

#include <ranges>

namespace driversweep::sweep {
namespace {

struct DurationSample {
  double seconds = 0;
  double count = 0;
};

/// Uses the later half of each selected class, because the first tasks of every rank include its warm-up.
DurationSample collect_durations(const std::map<DurationClass, std::vector<float>>& durations, auto is_selected) {
  DurationSample sample;
  for (const auto& [duration_class, values] : durations)
    if (is_selected(duration_class))
      for (const float seconds : values | std::views::drop(values.size() / 2))
        sample = {sample.seconds + seconds, sample.count + 1};
  return sample;
}

}  // namespace

std::optional<double> estimate_remaining_seconds(const std::map<DurationClass, std::vector<float>>& durations,
                                                 const std::map<DurationClass, double>& pending_counts) {
  constexpr double max_extrapolation_ratio = 20;
  const auto is_replicate = [](const DurationClass& other) { return other.randomization != Randomization::none; };
  double seconds = 0;
  for (const auto& [pending_class, pending_count] : pending_counts) {
    DurationSample sample =
        collect_durations(durations, [&](const DurationClass& other) { return other == pending_class; });
    if (sample.count == 0 && is_replicate(pending_class))
      sample = collect_durations(durations, [&](const DurationClass& other) {
        return is_replicate(other) && other.method == pending_class.method;
      });
    if (sample.count == 0) {
      sample = collect_durations(durations, [](const DurationClass& /*other*/) { return true; });
      if (pending_count > max_extrapolation_ratio * sample.count) return std::nullopt;
    }
    seconds += pending_count * sample.seconds / sample.count;
  }
  return seconds;
}

}  // namespace driversweep::sweep
