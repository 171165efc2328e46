#pragma once

#include <span>
#include <vector>

#include "methods/driverwalk/background.hpp"
#include "methods/driverwalk/recurrence.hpp"
#include "methods/driverwalk/sites.hpp"

namespace driversweep::methods::driverwalk {

/// The log Bayes factor of positive selection against neutrality for each of `table.genes`, conditional on the gene
/// having a non-silent mutation. `recurrence` is parallel to `table.sites`.
[[nodiscard]] std::vector<double> compute_log_bayes_factors(const SiteTable& table, const Background& background,
                                                            std::span<const RecurrenceRatios> recurrence);

}  // namespace driversweep::methods::driverwalk
