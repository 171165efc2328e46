#include "report/details.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

#include "driversweep/core/schema.hpp"

namespace driversweep::report {
namespace {

/// The columns that the page reads from each per-point table, in addition to `module` or `rank`.
const std::map<std::string, std::vector<std::string>> shown_columns{
    {"modules",
     {"coverage", "mex", "connected", "single_sample_genes", "mcas", "genes", "exclusive_genes", "alterations",
      "weight", "gap"}},
    {"pairs",
     {"pathway_a", "pathway_b", "weight", "link_term", "coverage_term", "driver_term", "correlation", "stability",
      "coverage", "mcas", "genes", "genes_a", "genes_b"}},
    {"drivers",
     {"gene", "samples", "silent", "missense", "truncating", "expected", "log_bayes_factor", "posterior", "q",
      "hotspot_codon", "hotspot_samples", "copy_number", "fusions", "network_log_odds"}},
    {"ungrouped", {"genes"}},
    {"significance", {"null_model", "statistic", "observed", "null_mean", "null_sd", "replicates", "p", "p_grid"}},
    {"support", {"resampling", "support"}},
    {"cancer_types", {"cancer_type", "samples", "covered", "expected", "fisher_p", "p", "q"}},
    {"survival", {"cancer_type", "basis", "patients_high", "patients_low", "events_high", "expected_high", "p", "q"}},
    {"survival_curves", {"cancer_type", "group", "time", "survival", "at_risk"}},
    {"enrichment", {"library", "gene_set", "set_size", "p", "q", "genes"}},
    {"notes", {"note"}},
};

std::vector<std::size_t> find_most_significant_rows(const Table& tests) {
  std::vector<std::size_t> rows(tests.get_row_count());
  std::ranges::iota(rows, 0);
  if (rows.size() <= abridged_test_count) return rows;
  const auto p = tests.get_reals("p");
  std::ranges::nth_element(rows, rows.begin() + abridged_test_count, {},
                           [&](std::size_t row) { return std::pair{std::isnan(p[row]) ? 2 : p[row], row}; });
  rows.resize(abridged_test_count);
  std::ranges::sort(rows);
  return rows;
}

/// Curves are stored consecutively, and adjacent curves differ in `group`. The last step of each is retained.
std::vector<std::size_t> downsample_curve_rows(const Table& curves) {
  const auto survival = curves.get_reals("survival");
  const auto group = curves.get_texts("group");
  std::vector<std::size_t> rows;
  double previous_survival = 1;
  for (std::size_t row = 0; row < curves.get_row_count(); ++row) {
    const bool is_last_step = row + 1 == curves.get_row_count() || group[row + 1] != group[row];
    if (!is_last_step && previous_survival - survival[row] < min_abridged_survival_drop) continue;
    rows.push_back(row);
    previous_survival = is_last_step ? 1 : survival[row];
  }
  return rows;
}

bool is_test_table(const Table& table) { return table.find("p") != nullptr && table.find("q") != nullptr; }
bool is_curve_table(const Table& table) { return table.find("at_risk") != nullptr; }

}  // namespace

std::span<const Genes> PointDetail::get_groups() const {
  for (const char* name : {"modules", "pairs"})
    if (const auto iterator = tables.find(name); iterator != tables.end())
      return iterator->second.get_gene_lists("genes");
  return {};
}

Genes PointDetail::list_selected_genes() const {
  Genes genes{std::from_range, get_groups() | std::views::join};
  if (const auto ungrouped = tables.find("ungrouped"); ungrouped != tables.end())
    genes.append_range(ungrouped->second.get_gene_lists("genes") | std::views::join);
  return genes;
}

DetailReader::DetailReader(const TableSource& results, std::span<const Point> points) : results_{results} {
  for (const auto& [rank, point] : std::views::enumerate(points)) rank_by_id_[to_integer(point.id)] = rank;
  for (const auto& [table_name, columns] : shown_columns) row_ranges_[table_name] = find_row_ranges(table_name);
}

DetailReader::RowRangesByRank DetailReader::find_row_ranges(const std::string& table_name) const {
  constexpr std::size_t block_row_count = 8192;
  RowRangesByRank row_ranges(rank_by_id_.size());
  for (std::size_t first_row = 0; first_row < results_.get_row_count(table_name); first_row += block_row_count) {
    const Table block = results_.read_rows(table_name, first_row, block_row_count, std::array<std::string, 1>{"point"});
    const auto ids = block.get_cells(schema::point);
    if (ids.front() > rank_by_id_.rbegin()->first) break;  // Rows follow the order of their points.
    for (std::size_t run_begin = 0, run_end = 0; run_begin < ids.size(); run_begin = run_end) {
      while (run_end < ids.size() && ids[run_end] == ids[run_begin]) ++run_end;
      if (const auto rank_iterator = rank_by_id_.find(ids[run_begin]); rank_iterator != rank_by_id_.end())
        row_ranges[rank_iterator->second].push_back({first_row + run_begin, run_end - run_begin});
    }
  }
  return row_ranges;
}

Table DetailReader::read_point_table(const std::string& table_name, std::size_t rank) const {
  std::vector<std::string> columns = shown_columns.at(table_name);
  columns.insert(columns.end(), {"module", "rank"});
  Table merged_table;
  for (const auto [first_row, row_count] : row_ranges_.at(table_name)[rank]) {
    Table partition = results_.read_rows(table_name, first_row, row_count, columns);
    if (merged_table.get_row_count() == 0)
      merged_table = std::move(partition);
    else
      merged_table.append(partition);
  }
  return merged_table;
}

std::vector<PointDetail> DetailReader::read_abridged() const {
  std::vector<PointDetail> details(rank_by_id_.size());
  for (const auto& [name, row_ranges] : row_ranges_) {
    // Read in file order, so that each chunk is decompressed once.
    for (const auto& [id, rank] : rank_by_id_) {
      if (row_ranges[rank].empty()) continue;
      Table table = read_point_table(name, rank);
      const std::size_t original_row_count = table.get_row_count();
      if (is_test_table(table)) table = table.select_rows(find_most_significant_rows(table));
      if (is_curve_table(table)) table = table.select_rows(downsample_curve_rows(table));
      details[rank].is_abridged |= table.get_row_count() < original_row_count;
      details[rank].tables[name] = std::move(table);
    }
  }
  return details;
}

PointDetail DetailReader::read_unabridged(std::size_t rank, PointDetail detail) const {
  for (auto& [name, table] : detail.tables)
    if (is_test_table(table) || is_curve_table(table)) table = read_point_table(name, rank);
  detail.is_abridged = false;
  return detail;
}

}  // namespace driversweep::report
