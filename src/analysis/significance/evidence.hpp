#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/grids.hpp"

namespace driversweep::analysis {

/// The test results of one grid under one null model. `p` and `p_grid` are indexed by the baseline point's groups.
struct TestResult {
  std::size_t replicate_count = 0;
  std::vector<double> p;
  std::vector<double> p_grid;
  std::vector<std::string> point_test_descriptions;
  std::set<std::size_t> significant_points;  ///< The points with a group whose p_grid is significant.
};

struct Evidence {
  std::map<Randomization, TestResult> test_results;
  std::map<Randomization, std::vector<double>> support;
};

/// Reads the tables `significance` and `support`, for each grid that has rows in them.
[[nodiscard]] std::map<const Grid*, Evidence> read_evidence(const TableSource& results,
                                                            const ObservedResults& observed);

}  // namespace driversweep::analysis
