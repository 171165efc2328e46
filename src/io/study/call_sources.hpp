#pragma once

#include "driversweep/io/input_files.hpp"
#include "io/study/study_directory.hpp"

namespace driversweep::io {

/// Reads `files.mutations` and `files.copy_number`: files, cBioPortal studies, directories of per-sample files, and
/// archives of either.
void read_call_sources(LoadContext& context, const CohortFiles& files, Calls& calls, StudyDirectories& directories);

}  // namespace driversweep::io
