#include "core/cohort_names.hpp"

#include <algorithm>

namespace driversweep {

std::string get_cohort_name(std::optional<std::int32_t> subcohort, const Study& study) {
  if (!subcohort) return std::string{full_cohort_name};
  const auto index = static_cast<std::size_t>(*subcohort);
  const std::size_t type_count = study.cancer_types.size();
  return index < type_count ? study.cancer_types[index] : study.groups.at(index - type_count).name;
}

std::optional<std::int32_t> find_subcohort(std::string_view cohort, const Study& study) {
  if (cohort == full_cohort_name) return std::nullopt;
  if (const auto type = std::ranges::find(study.cancer_types, cohort); type != study.cancer_types.end())
    return static_cast<std::int32_t>(type - study.cancer_types.begin());
  const auto group = std::ranges::find(study.groups, cohort, &SampleGroup::name);
  if (group == study.groups.end()) return std::nullopt;
  return static_cast<std::int32_t>(std::ssize(study.cancer_types) + (group - study.groups.begin()));
}

std::vector<SampleId> list_cohort_samples(std::optional<std::int32_t> subcohort, const Study& study,
                                          bool includes_hypermutated) {
  std::vector<std::int32_t> types = study.cohort.cancer_type;
  if (includes_hypermutated) types.append_range(study.hypermutated.cohort.cancer_type);
  std::vector<SampleId> samples;
  if (subcohort && *subcohort >= std::ssize(study.cancer_types)) {
    samples = study.groups.at(*subcohort - study.cancer_types.size()).samples;
    std::erase_if(samples, [&](SampleId sample) { return to_index(sample) >= types.size(); });
    return samples;
  }
  for (std::size_t sample = 0; sample < types.size(); ++sample)
    if (!subcohort || types[sample] == *subcohort) samples.push_back(to_sample_id(sample));
  return samples;
}

std::vector<std::optional<std::int32_t>> list_cohorts(const Study& study, CohortSplit split,
                                                      bool includes_hypermutated) {
  std::vector<std::optional<std::int32_t>> cohorts{std::nullopt};
  if (split == CohortSplit::none) return cohorts;
  const auto type_count = static_cast<std::int32_t>(study.cancer_types.size());
  const bool is_by_group = split == CohortSplit::group;
  const std::ptrdiff_t end = type_count + (is_by_group ? std::ssize(study.groups) : 0);
  for (std::int32_t subcohort = is_by_group ? type_count : 0; subcohort < end; ++subcohort)
    if (!list_cohort_samples(subcohort, study, includes_hypermutated).empty()) cohorts.emplace_back(subcohort);
  return cohorts;
}

}  // namespace driversweep
