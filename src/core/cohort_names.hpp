#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driversweep/core/study.hpp"

// Conversions between the `cohort` coordinate, DatasetKey::subcohort and the samples that they select.

namespace driversweep {

/// The name of the cohort of all samples.
inline constexpr std::string_view full_cohort_name = "all";

/// The value of `cohort.by`: the subcohorts that run in addition to the full cohort.
enum class CohortSplit : std::uint8_t { none, cancer_type, group };

[[nodiscard]] std::string get_cohort_name(std::optional<std::int32_t> subcohort, const Study& study);

/// Returns std::nullopt if `cohort` is `full_cohort_name`, or names neither a cancer type nor a group.
[[nodiscard]] std::optional<std::int32_t> find_subcohort(std::string_view cohort, const Study& study);

/// The sorted study ids of the samples in `subcohort`.
[[nodiscard]] std::vector<SampleId> list_cohort_samples(std::optional<std::int32_t> subcohort, const Study& study,
                                                        bool includes_hypermutated = false);

/// The full cohort (std::nullopt), followed by each non-empty subcohort of `split`.
[[nodiscard]] std::vector<std::optional<std::int32_t>> list_cohorts(const Study& study, CohortSplit split,
                                                                    bool includes_hypermutated = false);

}  // namespace driversweep
