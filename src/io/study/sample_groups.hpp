#pragma once

#include "driversweep/io/input_files.hpp"
#include "io/study/read_cohort.hpp"

namespace driversweep::io {

/// Sets Study::groups from `files.groups`; if that names only a column, from a study directory's clinical tables. The
/// samples and cancer types of `study` must be set. It changes nothing else, so that groups can be added to results.
void add_sample_groups(LoadContext& context, const CohortFiles& files, const CohortRows& rows, Study& study);

}  // namespace driversweep::io
