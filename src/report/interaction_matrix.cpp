#include "report/interaction_matrix.hpp"

#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "driversweep/core/schema.hpp"

namespace driversweep::report {

Table select_matrix_pairs(const Table& interactions) {
  if (interactions.get_row_count() == 0) return {};
  const auto cohorts = interactions.get_cells(schema::cohort);
  const auto first_genes = interactions.get_texts("gene_a");
  const auto second_genes = interactions.get_texts("gene_b");
  std::unordered_set<std::string_view> genes;
  std::vector<std::size_t> rows;
  std::size_t row = 0;
  for (; row < cohorts.size() && cohorts[row] == cohorts.front(); ++row) {
    if (genes.size() < max_matrix_gene_count) genes.insert(first_genes[row]);
    if (genes.size() < max_matrix_gene_count) genes.insert(second_genes[row]);
    if (genes.contains(first_genes[row]) && genes.contains(second_genes[row])) rows.push_back(row);
  }
  std::vector<Column> columns = interactions.select_rows(rows).take_columns();
  columns.push_back({"tested_pairs", std::vector(rows.size(), to_integer(row))});
  return Table{std::move(columns)};
}

}  // namespace driversweep::report
