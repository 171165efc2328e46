#include "analysis/stability/consensus.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/observed.hpp"
#include "analysis/scores/point_scores.hpp"
#include "analysis/stability/majority.hpp"
#include "analysis/stability/selections.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {
namespace {

/// Counts the results that select each gene.
class SelectionCounter {
 public:
  explicit SelectionCounter(std::size_t gene_count) : counts_(gene_count), last_result_by_gene_(gene_count) {}

  /// Counts a gene once per call, however often it occurs in `genes`.
  void add(std::span<const GeneId> genes) {
    const std::uint32_t result = ++result_count_;
    for (const GeneId gene : genes)
      counts_[to_index(gene)] += std::exchange(last_result_by_gene_[to_index(gene)], result) != result ? 1 : 0;
  }

  [[nodiscard]] std::size_t get_result_count() const { return result_count_; }
  [[nodiscard]] std::size_t get_count(GeneId gene) const { return counts_[to_index(gene)]; }

 private:
  std::uint32_t result_count_ = 0;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> last_result_by_gene_;  ///< By gene: the last result that selected it.
};

/// The replicates of one randomization at one baseline point.
struct ReplicateCounter {
  explicit ReplicateCounter(std::size_t gene_count) : selections{gene_count} {}

  std::size_t replicate_count = 0;
  SelectionCounter selections;  ///< Counts only the replicates whose genes were stored.
};

using ReplicateCounters = std::map<std::size_t, std::map<Randomization, ReplicateCounter>>;

ReplicateCounters count_replicates(const TableSource& results, const ObservedResults& observed,
                                   std::size_t gene_count) {
  ReplicateCounters counters;
  for (const Grid& grid : observed.get_grids()) counters[grid.get_baseline_point()];
  for (const ReplicateRows& rows : find_replicate_rows(results, "points"))
    rows.for_each_block([&](std::size_t first_row, std::size_t row_count) {
      const Table link_column = read_column(results, "points", "observed_point", first_row, row_count);
      for (const std::int64_t point : link_column.get_cells(schema::observed_point))
        if (const auto iterator = counters.find(static_cast<std::size_t>(point)); iterator != counters.end())
          ++iterator->second.try_emplace(rows.randomization, gene_count).first->second.replicate_count;
    });
  for (const ReplicateRows& rows : find_replicate_rows(results, "selections"))
    for_each_selection(results, rows, [&](std::size_t point, std::size_t row) {
      if (const auto iterator = counters.find(point); iterator != counters.end())
        iterator->second.at(rows.randomization).selections.add(read_selected_genes(results, row));
    });
  return counters;
}

struct GeneRecord {
  GeneId gene{};
  double frequency = 0;
  std::size_t point_count = 0;
  std::size_t network_count = 0;
  double mean_size_limit = missing_real;
  std::int64_t module = missing_integer;
};

using GeneRecords = std::map<GeneId, GeneRecord>;

GeneRecords count_selections(const Grid& grid, const ObservedGroups& groups, const Cohort& cohort) {
  GeneRecords records;
  for (const std::vector<std::size_t>& indices : grid.group_by_level(0)) {
    SelectionCounter point_counter{cohort.get_gene_count()};
    for (const std::size_t index : indices) point_counter.add(groups.get_selected_genes(grid.points[index]));
    for (std::size_t gene_index = 0; gene_index < cohort.get_gene_count(); ++gene_index) {
      const GeneId gene = to_gene_id(gene_index);
      if (point_counter.get_count(gene) == 0) continue;
      GeneRecord& record = records.try_emplace(gene, GeneRecord{gene, cohort.get_frequency(gene)}).first->second;
      record.point_count += point_counter.get_count(gene);
      ++record.network_count;
    }
  }
  return records;
}

/// Sets `mean_size_limit`: the mean, over the size limit series, of the minimum size limit at which a gene is
/// selected. If there is none, the value is the maximum size limit plus the last step.
void compute_mean_size_limit(const Grid& grid, const ObservedGroups& groups, std::span<const double> size_limits,
                             GeneRecords& records) {
  std::vector<double> k_total_values{0};
  for (const std::size_t point : grid.points)
    if (!std::isnan(size_limits[point])) k_total_values.push_back(size_limits[point]);
  sort_unique(k_total_values);
  if (k_total_values.size() == 1 || records.empty()) return;
  const double unselected_size_limit = 2 * k_total_values.back() - k_total_values[k_total_values.size() - 2];

  std::vector<double> sums(to_index(records.rbegin()->first) + 1);
  double series_count = 0;
  for (std::vector<std::size_t> indices : grid.group_into_series(grid.get_cut_axis_index())) {
    std::erase_if(indices, [&](std::size_t index) { return std::isnan(size_limits[grid.points[index]]); });
    if (indices.empty()) continue;
    std::vector<double> min_size_limit(sums.size(), unselected_size_limit);
    for (const std::size_t index : indices)
      for (const GeneId gene : groups.get_selected_genes(grid.points[index]))
        min_size_limit[to_index(gene)] = std::min(min_size_limit[to_index(gene)], size_limits[grid.points[index]]);
    for (std::size_t gene = 0; gene < sums.size(); ++gene) sums[gene] += min_size_limit[gene];
    ++series_count;
  }
  for (auto& [gene, record] : records) record.mean_size_limit = sums[to_index(gene)] / series_count;
}

/// Adds each cut's modules to `table`, and sets `module` in `records` from the modules at the baseline's cut.
void add_modules(const Grid& grid, const ObservedResults& observed, const ObservedGroups& groups,
                 std::size_t gene_count, GeneRecords& records, Table& table) {
  const std::vector<double> size_limits = observed.get_role_values(Role::size_limit);
  const std::vector<double> thresholds = observed.get_role_values(Role::threshold);
  for (const std::vector<std::size_t>& indices : grid.group_by_level(grid.get_cut_axis_index())) {
    std::vector<std::span<const Genes>> results;
    results.reserve(indices.size());
    for (const std::size_t index : indices) results.push_back(groups.get_groups(grid.points[index]));
    const std::size_t point = grid.points[indices.front()];
    const bool has_size_limit = !std::isnan(size_limits[point]);
    const bool has_constant_threshold = !has_size_limit && thresholds[point] == thresholds[grid.points[indices.back()]];
    Row coordinates{{schema::method, std::string{grid.method->name}}, {schema::cohort, grid.cohort}};
    for (const Parameter& parameter : observed.get_cut_parameters()) {
      const bool applies = grid.method->find_parameter_name(parameter.role) == parameter.name;
      if (parameter.role == Role::size_limit)
        coordinates.emplace_back(parameter.name, applies && has_size_limit
                                                     ? std::int64_t{std::llround(size_limits[point])}
                                                     : missing_integer);
      else
        coordinates.emplace_back(parameter.name, applies && has_constant_threshold ? thresholds[point] : missing_real);
    }
    std::int64_t module_number = 0;
    for (const Genes& module : find_majority_modules(results, gene_count)) {
      Row row = coordinates;
      row.append_range(Row{{"module", ++module_number}, {"size", to_integer(module.size())}, {"genes", module}});
      table.add_row(std::move(row));
      if (std::ranges::binary_search(indices, grid.baseline_index))
        for (const GeneId gene : module) records.at(gene).module = module_number;
    }
  }
}

/// Without a size limit, genes are ranked by `point_count`. Ties are broken by descending `frequency`.
void add_genes(const Grid& grid, const GeneRecords& records, const std::map<Randomization, ReplicateCounter>& counters,
               const GeneNames& names, Table& table) {
  std::vector<GeneRecord> ranked_records;
  for (const auto& [gene, record] : records) ranked_records.push_back(record);
  std::ranges::sort(ranked_records, {}, [](const GeneRecord& record) {
    const double sort_key =
        std::isnan(record.mean_size_limit) ? -static_cast<double>(record.point_count) : record.mean_size_limit;
    return std::tuple{sort_key, -record.frequency, record.gene};
  });
  std::int64_t rank = 0;
  for (const GeneRecord& record : ranked_records) {
    Row row{{schema::method, std::string{grid.method->name}},
            {schema::cohort, grid.cohort},
            {"gene", names[record.gene]},
            {"frequency", record.frequency},
            {"consensus_rank", ++rank},
            {"consensus_module", record.module},
            {"mean_k_total", record.mean_size_limit},
            {"point_share", compute_fraction(record.point_count, grid.points.size())},
            {"network_share", compute_fraction(record.network_count, grid.get_network_axis().level_count)}};
    for (const auto& [randomization, counter] : counters)
      row.emplace_back(std::string{get_name(randomization)} + "_share",
                       counter.selections.get_result_count() == counter.replicate_count
                           ? compute_fraction(counter.selections.get_count(record.gene), counter.replicate_count)
                           : missing_real);
    table.add_row(std::move(row));
  }
}

}  // namespace

Tables build_consensus_tables(const TableSource& results, const Study& study, const ObservedResults& observed,
                              const ObservedGroups& groups) {
  const ReplicateCounters counters = count_replicates(results, observed, study.genes.size());
  const std::vector<double> size_limits = observed.get_role_values(Role::size_limit);
  Tables tables;
  for (const Grid& grid : observed.get_grids()) {
    GeneRecords records = count_selections(grid, groups, make_grid_cohort(grid, study));
    compute_mean_size_limit(grid, groups, size_limits, records);
    if (grid.has_modules())
      add_modules(grid, observed, groups, study.genes.size(), records, tables["consensus_modules"]);
    add_genes(grid, records, counters.at(grid.get_baseline_point()), study.genes, tables["genes"]);
  }
  return tables;
}

}  // namespace driversweep::analysis
