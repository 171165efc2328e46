#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "driversweep/core/method.hpp"
#include "heat_source.hpp"

// The options and results that HotNet2 and Hierarchical HotNet share.
namespace driversweep::methods {

/// If neither `k_total` nor `delta` is set, permutations select the cut.
struct HotNetOptions {
  std::optional<double> beta{};  ///< If unset: 0.4 in HotNet2, and fitted to the network in Hierarchical HotNet.
  std::optional<std::size_t> k_total{};
  std::optional<double> delta{};
  std::optional<std::size_t> min_module_size{};
  std::size_t permutation_count = 100;
  std::size_t bin_size = 1000;        ///< Hierarchical HotNet only.
  std::size_t min_largest_size = 10;  ///< Hierarchical HotNet only.
  std::optional<HeatSource> heat{};   ///< If unset: HeatSource::frequency.

  [[nodiscard]] bool has_explicit_cut() const { return k_total || delta; }
  bool operator==(const HotNetOptions&) const = default;
};

/// HotNet2's test of the number of modules with at least `min_size` genes at one candidate `threshold`.
struct ModuleCountTest {
  double threshold = 0;
  std::size_t min_size = 0;
  std::size_t observed_count = 0;
  double expected_count = 0;
  double p = 1;
};

/// Hierarchical HotNet's test of the largest cluster's size against its size under permuted scores.
struct SizeRatioTest {
  double ratio = 0;
  double p = 1;
  std::optional<double> expected_size{};
};

struct HotNetResult {
  std::vector<Genes> modules;
  std::optional<double> delta;  ///< Unset if the permutations selected no cut.
  bool is_delta_selected = false;
  std::optional<double> selected_beta;                  ///< Set if HotNetOptions::beta is not.
  std::optional<std::size_t> selected_min_module_size;  ///< Set if HotNetOptions::min_module_size is not.
  std::vector<ModuleCountTest> count_tests;
  std::optional<SizeRatioTest> size_ratio_test;
  std::vector<std::string> notes;
};

[[nodiscard]] PointResult to_point_result(HotNetResult result);

}  // namespace driversweep::methods
