#include "analysis/survival/survival_models.hpp"

#include <algorithm>
#include <cmath>

namespace driversweep::analysis {
namespace {

/// The patients [first, last) share a time, at which all from `first` on are at risk.
struct TiedPatients {
  std::size_t first;
  std::size_t last;
  double event_count;
  double at_risk_count;
};

void for_each_time(TimeSortedPatients patients, const auto& visit) {
  for (std::size_t first = 0, last = 0; first < patients.size(); first = last) {
    std::size_t event_count = 0;
    for (; last < patients.size() && patients[last].time == patients[first].time; ++last)
      event_count += static_cast<std::size_t>(patients[last].has_event);
    visit(TiedPatients{first, last, static_cast<double>(event_count), static_cast<double>(patients.size() - first)});
  }
}

/// The sums of w, w x and w x^2 over some patients.
struct RiskSums {
  double weight = 0;
  double first_moment = 0;
  double second_moment = 0;

  void add(double w, double x) {
    weight += w;
    first_moment += w * x;
    second_moment += w * x * x;
  }
};

/// The log partial likelihood with its slope and its negative curvature.
struct Likelihood {
  double value = 0;
  double slope = 0;
  double information = 0;
};

Likelihood compute_efron_likelihood(TimeSortedPatients patients, std::span<const TiedPatients> descending_ties,
                                    std::span<const double> x, double coefficient) {
  Likelihood likelihood;
  RiskSums at_risk_sums;
  for (const TiedPatients& tie : descending_ties) {
    RiskSums event_sums;
    for (std::size_t patient = tie.first; patient < tie.last; ++patient) {
      const double weight = std::exp(coefficient * x[patient]);
      at_risk_sums.add(weight, x[patient]);
      if (!patients[patient].has_event) continue;
      event_sums.add(weight, x[patient]);
      likelihood.value += coefficient * x[patient];
      likelihood.slope += x[patient];
    }
    for (int event = 0; event < tie.event_count; ++event) {
      const double removed_fraction = event / tie.event_count;
      const double weight = at_risk_sums.weight - removed_fraction * event_sums.weight;
      const double mean = (at_risk_sums.first_moment - removed_fraction * event_sums.first_moment) / weight;
      likelihood.value -= std::log(weight);
      likelihood.slope -= mean;
      likelihood.information +=
          (at_risk_sums.second_moment - removed_fraction * event_sums.second_moment) / weight - mean * mean;
    }
  }
  return likelihood;
}

}  // namespace

double fit_cox_coefficient(TimeSortedPatients patients, std::span<const double> covariate) {
  constexpr int max_iteration_count = 20;
  constexpr double tolerance = 1e-9;
  constexpr double min_information = 1e-12;

  if (patients.empty()) return 0;
  // The fit is on [-1/2, 1/2], where the tolerances mean the same for every unit of expression.
  const auto [minimum, maximum] = std::ranges::minmax(covariate);
  if (minimum == maximum) return 0;
  std::vector<double> x;
  for (const double value : covariate) x.push_back((value - minimum) / (maximum - minimum) - 0.5);
  std::vector<TiedPatients> ties;
  for_each_time(patients, [&](const TiedPatients& tie) { ties.push_back(tie); });
  std::ranges::reverse(ties);

  double coefficient = 0;
  double step_length = 1;
  Likelihood current_likelihood = compute_efron_likelihood(patients, ties, x, coefficient);
  for (int iteration = 0; iteration < max_iteration_count && current_likelihood.information > min_information;
       ++iteration) {
    const double trial_coefficient =
        coefficient + step_length * current_likelihood.slope / current_likelihood.information;
    const Likelihood trial_likelihood = compute_efron_likelihood(patients, ties, x, trial_coefficient);
    const double gain = trial_likelihood.value - current_likelihood.value;
    if (std::abs(gain) <= tolerance * std::abs(current_likelihood.value))
      return trial_coefficient / (maximum - minimum);
    const bool is_improved = std::isfinite(gain) && gain > 0;
    step_length = is_improved ? 1 : step_length / 2;
    if (!is_improved) continue;
    coefficient = trial_coefficient;
    current_likelihood = trial_likelihood;
  }
  return coefficient / (maximum - minimum);
}

LogRankResult compute_log_rank(TimeSortedPatients patients, std::span<const std::uint8_t> high_mask) {
  LogRankResult test{.high_patient_count = std::ranges::count(high_mask, 1)};
  test.low_patient_count = std::ssize(patients) - test.high_patient_count;
  std::int64_t high_at_risk_count = test.high_patient_count;
  for_each_time(patients, [&](const TiedPatients& tie) {
    if (tie.event_count > 0) {
      const double high_fraction = static_cast<double>(high_at_risk_count) / tie.at_risk_count;
      test.expected_high_event_count += tie.event_count * high_fraction;
      if (tie.at_risk_count > 1)
        test.variance += tie.event_count * high_fraction * (1 - high_fraction) * (tie.at_risk_count - tie.event_count) /
                         (tie.at_risk_count - 1);
    }
    for (std::size_t patient = tie.first; patient < tie.last; ++patient) {
      high_at_risk_count -= high_mask[patient];
      if (patients[patient].has_event) ++(high_mask[patient] != 0 ? test.high_event_count : test.low_event_count);
    }
  });
  return test;
}

std::vector<double> compute_log_rank_scores(TimeSortedPatients patients) {
  std::vector<double> scores;
  scores.reserve(patients.size());
  double hazard = 0;
  for_each_time(patients, [&](const TiedPatients& tie) {
    hazard += tie.event_count / tie.at_risk_count;
    for (std::size_t patient = tie.first; patient < tie.last; ++patient)
      scores.push_back((patients[patient].has_event ? 1 : 0) - hazard);
  });
  return scores;
}

std::vector<CurveStep> compute_kaplan_meier(TimeSortedPatients patients) {
  std::vector<CurveStep> steps;
  double survival = 1;
  for_each_time(patients, [&](const TiedPatients& tie) {
    survival *= 1 - tie.event_count / tie.at_risk_count;
    if (tie.event_count > 0 || tie.last == patients.size())
      steps.push_back({patients[tie.first].time, survival, static_cast<std::int64_t>(tie.at_risk_count)});
  });
  return steps;
}

}  // namespace driversweep::analysis
