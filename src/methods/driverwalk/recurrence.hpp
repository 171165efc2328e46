#pragma once

#include <vector>

#include "methods/driverwalk/background.hpp"
#include "methods/driverwalk/sites.hpp"

namespace driversweep::methods::driverwalk {

/// Likelihood ratios of a site's patient count m, against that of a neutral site.
struct RecurrenceRatios {
  double hotspot = 1;   ///< For a selected hotspot, where P(m) = 1 / (m (m + 1)).
  double artefact = 1;  ///< For a site of an artefact-prone gene.
};

/// Fits the distribution of m at neutral sites: geometric at the gene's mutation density, mixed with a heavy tail for
/// mutable sites and calling errors. Indels have their own tail, since they recur in repeats. The result is parallel to
/// SiteTable::sites.
[[nodiscard]] std::vector<RecurrenceRatios> compute_recurrence_ratios(const SiteTable& table,
                                                                      const Background& background);

}  // namespace driversweep::methods::driverwalk
