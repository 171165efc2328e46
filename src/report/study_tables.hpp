#pragma once

#include <cstddef>
#include <span>

#include "report/privacy_filter.hpp"

namespace driversweep::report {

/// Returns the page's tables `gene_facts`, `references`, `networks`, `types`, `audit` and `digests`. The hypermutated
/// samples are counted, separately, if `includes_hypermutated` is true.
[[nodiscard]] Tables make_study_tables(const Study& study, bool includes_hypermutated, const PrivacyFilter& filter);

/// Returns the alterations of the longest prefix of `genes` that has at most `max_alteration_count`. The table `genes`
/// has each gene's row range [`first`, `end`) in `alterations`, where `step` is the delta-encoded patient index and
/// `kind` is an EventKind. Patients are sorted by cancer type, then with the hypermutated ones last, then by
/// alterations, so the index is independent of the patient's name. The table `members` has the `cohort` and the
/// `index` of each patient in `groups`.
[[nodiscard]] Tables make_alteration_tables(const Study& study, bool includes_hypermutated,
                                            std::span<const GeneId> genes, std::span<const SampleGroup> groups,
                                            std::size_t max_alteration_count);

}  // namespace driversweep::report
