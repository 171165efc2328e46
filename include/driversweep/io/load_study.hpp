#pragma once

#include "driversweep/core/study.hpp"
#include "driversweep/io/input_files.hpp"

namespace driversweep::io {

/// Reads every file in `files`, recording an audit of its rows and its digest. Throws InputError if a file cannot be
/// parsed or if the identifiers of two inputs have insufficient overlap.
[[nodiscard]] Study load_study(const InputFiles& files);

}  // namespace driversweep::io
