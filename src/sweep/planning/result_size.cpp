#include "sweep/planning/result_size.hpp"

namespace driversweep::sweep {
namespace {

// Compressed size of one cell. Reals compress poorly; counts, gene ids and repeated names compress well.
double estimate_cell_bytes(std::int64_t /*count*/) { return 1; }
double estimate_cell_bytes(double /*real*/) { return 6; }
double estimate_cell_bytes(const std::string& text) { return static_cast<double>(text.size()) / 4; }
double estimate_cell_bytes(const Genes& genes) { return 1.5 * static_cast<double>(genes.size() + 1); }

void add_table_sizes(ResultSize& size, const Tables& tables) {
  constexpr double coordinate_bytes = 4;
  constexpr double seconds_per_byte = 4e-8;
  for (const auto& [name, table] : tables) {
    double bytes = coordinate_bytes * static_cast<double>(table.get_row_count());
    for (const Column& column : table.get_columns()) {
      const auto add_cells = [&](const auto& values) {
        for (const auto& value : values) bytes += estimate_cell_bytes(value);
      };
      std::visit(add_cells, column.values);
    }
    size.merged_bytes += bytes;
    size.merge_seconds += seconds_per_byte * bytes;
  }
}

}  // namespace

ResultSize estimate_result_size(const store::TaskResult& result) {
  ResultSize size{static_cast<double>(store::pack_result(result).bytes.size())};
  add_table_sizes(size, result.point_tables);
  add_table_sizes(size, result.task_tables);
  return size;
}

double estimate_study_bytes(const Study& study) {
  constexpr double layout_bytes = 600e3;  // Includes the short tables, which are not compressed.
  std::size_t entry_count = study.cohort.altered.entries.size();
  for (const NetworkVariant& variant : study.networks) entry_count += variant.network.neighbours.entries.size();
  return layout_bytes + 2.5 * static_cast<double>(entry_count) +
         20 * static_cast<double>(study.genes.size() + study.samples.size());
}

}  // namespace driversweep::sweep
