#include "methods/driverwalk/drivers_table.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <ranges>

#include "core/plural.hpp"

namespace driversweep::methods::driverwalk {
namespace {

constexpr std::size_t max_displayed_count = 40;
/// Two patients share a site too often by chance for that to be called a hotspot.
constexpr std::size_t min_hotspot_count = 3;

/// The text of each displayed row, after the title.
using DisplayColumn = std::vector<std::string>;

std::string format_columns(std::span<const DisplayColumn> columns, std::size_t left_aligned_index) {
  std::vector<std::string> lines(columns.front().size());
  for (const auto& [index, column] : std::views::enumerate(columns)) {
    const std::size_t width = std::ranges::max(column | std::views::transform(&std::string::size));
    for (auto&& [line, cell] : std::views::zip(lines, column))
      line += std::cmp_equal(index, left_aligned_index) ? std::format("  {:<{}}", cell, width)
                                                        : std::format("  {:>{}}", cell, width);
  }
  return (lines | std::views::join_with('\n') | std::ranges::to<std::string>()) + '\n';
}

}  // namespace

Table make_drivers_table(std::span<const Driver> drivers) {
  std::vector<Column> columns{
      {"rank", std::views::iota(std::int64_t{1}, to_integer(drivers.size() + 1)) | std::ranges::to<std::vector>()}};
  const auto add_column = [&](std::string name, auto get_cell) {
    columns.push_back({std::move(name), drivers | std::views::transform(get_cell) | std::ranges::to<std::vector>()});
  };
  const auto add_counts = [&](std::string name, std::size_t Driver::* member) {
    add_column(std::move(name), [&](const Driver& driver) { return to_integer(driver.*member); });
  };
  add_column("gene", &Driver::name);
  add_column("module", [](const Driver& driver) {
    return driver.module_index ? to_integer(*driver.module_index + 1) : missing_integer;
  });
  add_counts("samples", &Driver::sample_count);
  add_counts("silent", &Driver::silent_count);
  add_counts("missense", &Driver::missense_count);
  add_counts("truncating", &Driver::truncating_count);
  add_column("expected", &Driver::expected_count);
  add_column("log_bayes_factor", &Driver::log_bayes_factor);
  add_column("posterior", &Driver::posterior);
  add_column("q", &Driver::q);
  add_column("hotspot_codon", [](const Driver& driver) {
    return driver.hotspot_count >= min_hotspot_count && driver.hotspot_codon > 0 ? to_integer(driver.hotspot_codon)
                                                                                 : missing_integer;
  });
  add_column("hotspot_samples", [](const Driver& driver) {
    return driver.hotspot_count >= min_hotspot_count ? to_integer(driver.hotspot_count) : missing_integer;
  });
  add_counts("copy_number", &Driver::copy_number_count);
  add_counts("fusions", &Driver::fusion_count);
  add_column("network_log_odds", &Driver::network_log_odds);
  return Table{std::move(columns)};
}

std::string format_drivers(const Tables& tables, const Study& study) {
  const auto entry = tables.find(drivers_table_name);
  if (entry == tables.end() || entry->second.get_row_count() == 0) return {};
  const Table& table = entry->second;
  const std::size_t row_count = table.get_row_count();
  const std::size_t displayed_count = std::min(row_count, max_displayed_count);

  std::vector<DisplayColumn> columns;
  const auto add_column = [&](std::string title, const std::function<std::string(std::size_t)>& format_cell) {
    DisplayColumn column{std::move(title)};
    for (std::size_t row = 0; row < displayed_count; ++row) column.push_back(format_cell(row));
    if (!std::ranges::all_of(column | std::views::drop(1), &std::string::empty)) columns.push_back(std::move(column));
  };
  // A column of zeros, such as `silent` for an input without silent rows, is omitted.
  const auto add_counts = [&](const std::string& name) {
    const std::span<const std::int64_t> counts = table.get_integers(name).first(displayed_count);
    if (std::ranges::max(counts) > 0)
      add_column(name, [&](std::size_t row) { return counts[row] < 0 ? "" : std::to_string(counts[row]); });
  };
  add_counts("rank");
  add_column("gene", [&](std::size_t row) { return table.get_texts("gene")[row]; });
  for (const char* name : {"module", "samples", "silent", "missense", "truncating"}) add_counts(name);
  add_column("expected", [&](std::size_t row) {
    const double expected = table.get_reals("expected")[row];
    return std::isnan(expected) ? "" : std::format("{:.1f}", expected);
  });
  add_column("hotspot", [&](std::size_t row) -> std::string {
    const std::int64_t count = table.get_integers("hotspot_samples")[row];
    const std::int64_t codon = table.get_integers("hotspot_codon")[row];
    if (count == missing_integer) return {};
    return codon == missing_integer ? std::to_string(count) : std::format("{} at {}", count, codon);
  });
  add_counts("copy_number");
  add_counts("fusions");
  if (!study.networks.empty())
    add_column("network",
               [&](std::size_t row) { return std::format("{:+.1f}", table.get_reals("network_log_odds")[row]); });
  add_column("q", [&](std::size_t row) {
    const double q = table.get_reals("q")[row];
    return q < 0.001 ? "<0.001" : std::format("{:.3f}", q);
  });

  return std::format("  {} selected, of which about {:.0f} may be false:\n{}{}", format_count(row_count, "gene"),
                     table.get_reals("q").back() * static_cast<double>(row_count), format_columns(columns, 1),
                     row_count > displayed_count
                         ? std::format("  and {} more, in the table drivers.\n", row_count - displayed_count)
                         : "") +
         "  expected: missense and truncating mutations without selection. hotspot: patients at one codon." +
         (study.networks.empty() ? "\n" : "\n  network: what the gene's interactions add to its log odds.\n");
}

}  // namespace driversweep::methods::driverwalk
