#pragma once

#include "driversweep/io/input_files.hpp"
#include "io/study/audit.hpp"

namespace driversweep::io {

/// Audits the contents of `study` and the gene overlap between its inputs; throws if an overlap is insufficient.
void audit_study(const Study& study, const InputFiles& files, Audit& audit);

}  // namespace driversweep::io
