#pragma once

#include "driversweep/io/input_files.hpp"
#include "io/formats/input.hpp"

namespace driversweep::io {

/// Reads the miRNAs, the lncRNAs and their relations into `inputs`. The caller must renumber their gene ids.
void read_rnas(LoadContext& context, const PathwayFiles& files, PathwayInputs& inputs);

}  // namespace driversweep::io
