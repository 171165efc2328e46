#pragma once

#include <filesystem>

#include "store/results_file.hpp"

namespace driversweep::sweep {

/// The analysis of the merged tables of a sweep, with the registered methods.
[[nodiscard]] Tables derive_analysis_tables(const TableSource& merged_tables, const Study& study);

/// Opens the results at `path`. The shards of an unfinished sweep are merged and analysed first.
[[nodiscard]] store::ResultsFile open_results(const std::filesystem::path& path);

}  // namespace driversweep::sweep
