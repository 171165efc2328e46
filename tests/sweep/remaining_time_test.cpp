#include "sweep/planning/remaining_time.hpp"

#include "support/catch.hpp"

namespace driversweep::sweep {
namespace {

TEST_CASE("the remaining time of replicates is estimated from replicates") {
  const DurationClass observed{"method"};
  const DurationClass shuffled{"method", false, Randomization::fixed_margins};
  const DurationClass resampled{"method", false, Randomization::bootstrap};
  std::map<DurationClass, std::vector<float>> durations;
  CHECK_FALSE(estimate_remaining_seconds(durations, {{observed, 1}}));

  durations[observed] = {64, 64};
  CHECK(estimate_remaining_seconds(durations, {{observed, 3}}) == 192);
  CHECK(estimate_remaining_seconds(durations, {{shuffled, 2}}) == 128);
  CHECK_FALSE(estimate_remaining_seconds(durations, {{observed, 3}, {shuffled, 1000}}));

  durations[shuffled] = {32, 16, 1, 1};
  CHECK(estimate_remaining_seconds(durations, {{observed, 1}, {shuffled, 1000}, {resampled, 500}}) == 1564);
}

}  // namespace
}  // namespace driversweep::sweep
