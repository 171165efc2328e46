#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/table_source.hpp"
#include "driversweep/core/method.hpp"

namespace driversweep::report {

struct ReportInputs {
  const TableSource& results;
  const Study& study;
  std::span<const Method> methods;
  std::string program_version;  ///< Version of the program that produced the results.
  std::uint64_t seed = 1;
  std::string partial_notice{};  ///< A sentence to display if the sweep is incomplete.
  /// By method, the values of the parameters that have no column in `points`.
  std::map<std::string, Settings, std::less<>> fixed_settings{};
  /// Row indices of `points`, ascending. The page initially displays one of them, and omits them last.
  std::vector<std::size_t> requested_points{};
};

/// Limits on the page's size and generation time. The page reports each limit that was reached.
struct ReportLimits {
  std::size_t max_page_bytes = 14'800'000;
  std::size_t max_listed_points = 5'000;    ///< Points whose scores are shown.
  std::size_t max_detailed_points = 2'000;  ///< Points whose modules or pairs are shown and searched.
  std::size_t max_unabridged_points = 200;  ///< Points with all their tests and curves.
  std::size_t max_weighted_genes = 60'000;  ///< Genes whose edge weights are computed, summed over all diffusions.
  std::size_t max_alterations = 1'000'000;  ///< For the oncoprints.
  std::size_t max_table_rows = 50'000;      ///< Per sweep-level table.
  bool has_gene_pairs = true;               ///< Whether to test and show the table `interactions`.
};

/// Whether this build can write reports; one without Node.js cannot.
[[nodiscard]] bool is_report_available();

/// Throws InputError unless is_report_available().
void require_report_support();

/// Returns the JSON that the page's script reads. Throws InputError if the results have no observed point.
[[nodiscard]] std::string build_page_data(const ReportInputs& inputs, const ReportLimits& limits);

/// Returns a self-contained HTML page, which contains no sample name and no file path. Throws InputError if the results
/// have no observed point.
[[nodiscard]] std::string render_report_page(const ReportInputs& inputs, const ReportLimits& limits = {});

}  // namespace driversweep::report
