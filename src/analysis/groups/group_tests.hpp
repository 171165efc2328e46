#pragma once

#include <span>

#include "analysis/grids.hpp"
#include "analysis/observed_groups.hpp"

namespace driversweep::analysis {

/// The table `group_tests` without coordinates: for each of Study::groups, a row for each frequently altered gene, and
/// then for each of `modules`, which are numbered from 1. The genes are one family for q, and the distinct modules are
/// another; each gets half of the false discovery rate. Empty if the study has no groups.
[[nodiscard]] Table test_genes_and_modules(const Study& study, std::span<const Genes> modules);

/// The table `group_tests` of a sweep, with the modules of every observed point on the full cohort. Those of a group's
/// own cohort are omitted, because they were selected for being altered in it.
[[nodiscard]] Table build_group_tests_table(const Study& study, const ObservedResults& observed,
                                            const ObservedGroups& groups);

}  // namespace driversweep::analysis
