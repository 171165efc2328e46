#pragma once

#include "cli/command.hpp"
#include "report/report.hpp"
#include "store/results_file.hpp"

// The results that the commands `report` and `plot` read.
namespace driversweep::cli {

/// Opens the argument RESULTS.h5, and warns on standard error if it is partial. Throws InputError if this build has no
/// report.
[[nodiscard]] store::ResultsFile open_report_results(const Arguments& arguments);

/// The result refers to `results`. Throws InputError if no observed point matches the option --where.
[[nodiscard]] report::ReportInputs make_report_inputs(const store::ResultsFile& results, const Arguments& arguments);

}  // namespace driversweep::cli
