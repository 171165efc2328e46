#include "analysis/stability/selections.hpp"

#include <charconv>
#include <stdexcept>
#include <string>
#include <vector>

#include "analysis/significance/replicate_rows.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {
namespace {

constexpr std::size_t max_null_replicate_gene_count = 500;

std::vector<Genes> split_groups(std::span<const GeneId> genes, const std::string& sizes) {
  std::vector<Genes> groups;
  for (std::size_t offset = 0, size = 0; offset < sizes.size(); genes = genes.subspan(size)) {
    const auto [end, error] = std::from_chars(&sizes[offset], sizes.data() + sizes.size(), size);
    if (error != std::errc{} || size > genes.size())
      throw std::runtime_error{"the table selections is corrupt: column sizes does not match column genes"};
    offset = static_cast<std::size_t>(end - sizes.data()) + 1;
    groups.emplace_back(genes.begin(), genes.first(size).end());
  }
  return groups;
}

/// The observed point of each of `row_count` rows of `selections`, starting at `first_row`.
std::vector<std::int64_t> read_observed_points(const TableSource& results, std::size_t first_row,
                                               std::size_t row_count) {
  const Table point_column = read_column(results, "selections", "point", first_row, row_count);
  const std::span<const std::int64_t> points = point_column.get_cells(schema::point);
  const auto min_point = static_cast<std::size_t>(points.front());
  const Table link_column = read_column(results, "points", "observed_point", min_point,
                                        static_cast<std::size_t>(points.back()) - min_point + 1);
  const std::span<const std::int64_t> linked_points = link_column.get_cells(schema::observed_point);
  std::vector<std::int64_t> observed_points;
  observed_points.reserve(row_count);
  for (const std::int64_t point : points)
    observed_points.push_back(linked_points[static_cast<std::size_t>(point) - min_point]);
  return observed_points;
}

}  // namespace

void write_selection(Method::ResultKind group_kind, Randomization randomization, const PointResult& point_result,
                     bool keep_modules, Tables& tables) {
  const bool has_gene_limit =
      group_kind == Method::ResultKind::modules && is_null_model(randomization) && !keep_modules;
  Genes genes;
  std::string sizes;
  for (const GeneGroup& group : point_result.groups) {
    genes.insert(genes.end(), group.genes.begin(), group.genes.end());
    if (has_gene_limit && genes.size() > max_null_replicate_gene_count) return;
    sizes += (sizes.empty() ? "" : " ") + std::to_string(group.genes.size());
  }
  genes.append_range(point_result.ungrouped_genes);
  if (has_gene_limit && genes.size() > max_null_replicate_gene_count) return;
  tables["selections"].add_row({{"sizes", std::move(sizes)}, {"genes", std::move(genes)}});
}

void for_each_selection(const TableSource& results, const ReplicateRows& rows,
                        const std::function<void(std::size_t, std::size_t)>& visit) {
  rows.for_each_block([&](std::size_t first_row, std::size_t row_count) {
    const std::vector<std::int64_t> observed_points = read_observed_points(results, first_row, row_count);
    for (std::size_t row = 0; row < row_count; ++row)
      if (observed_points[row] != missing_integer)
        visit(static_cast<std::size_t>(observed_points[row]), first_row + row);
  });
}

Genes read_selected_genes(const TableSource& results, std::size_t row) {
  return read_column(results, "selections", "genes", row, 1).get_gene_lists("genes").front();
}

std::vector<Genes> read_selected_groups(const TableSource& results, std::size_t row) {
  const Table sizes = read_column(results, "selections", "sizes", row, 1);
  return split_groups(read_selected_genes(results, row), sizes.get_texts("sizes").front());
}

}  // namespace driversweep::analysis
