#include "sweep/open_results.hpp"

#include "analysis/analyse.hpp"
#include "methods/registry.hpp"

namespace driversweep::sweep {

Tables derive_analysis_tables(const TableSource& merged_tables, const Study& study) {
  return analysis::analyse_results(merged_tables, study, methods::get_methods());
}

store::ResultsFile open_results(const std::filesystem::path& path) {
  return {path, methods::get_methods(), derive_analysis_tables};
}

}  // namespace driversweep::sweep
