#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "driversweep/core/study.hpp"

namespace driversweep::analysis {

/// Patients sorted by ascending time. Parallel arrays use the same order.
using TimeSortedPatients = std::span<const SurvivalRecord>;

/// The coefficient of a Cox model with one covariate and Efron's handling of ties; 0 if the data are uninformative. If
/// the likelihood has no maximum, returns the last iterate.
[[nodiscard]] double fit_cox_coefficient(TimeSortedPatients patients, std::span<const double> covariate);

/// Compares the patients whose `high_mask` is 1 ("high") with those whose `high_mask` is 0 ("low").
struct LogRankResult {
  std::int64_t high_patient_count = 0;
  std::int64_t low_patient_count = 0;
  std::int64_t high_event_count = 0;
  std::int64_t low_event_count = 0;
  double expected_high_event_count = 0;
  double variance = 0;  ///< Of `high_event_count`; 0 if the groups cannot be compared.

  [[nodiscard]] std::size_t get_smaller_group_size() const { return std::min(high_patient_count, low_patient_count); }
  [[nodiscard]] double get_excess_events() const {
    return static_cast<double>(high_event_count) - expected_high_event_count;
  }
  [[nodiscard]] double compute_chi_square() const { return get_excess_events() * get_excess_events() / variance; }
};

[[nodiscard]] LogRankResult compute_log_rank(TimeSortedPatients patients, std::span<const std::uint8_t> high_mask);

/// Each patient's event minus the Nelson-Aalen hazard up to their time. A group's scores add up to
/// its observed minus its expected events.
[[nodiscard]] std::vector<double> compute_log_rank_scores(TimeSortedPatients patients);

struct CurveStep {
  double time;
  double survival;  ///< From this time on.
  std::int64_t at_risk_count;
};

/// The Kaplan-Meier estimate at each time with an event, and at the end of the follow-up.
[[nodiscard]] std::vector<CurveStep> compute_kaplan_meier(TimeSortedPatients patients);

}  // namespace driversweep::analysis
