#include <algorithm>
#include <ranges>
#include <span>

#include "io/formats/matrix_layout.hpp"
#include "io/formats/mutations/call_values.hpp"

namespace driversweep::io {
namespace {

/// Returns the column of calls in a table of samples and genes: one with a known header above numbers, or one of
/// copy-number labels.
std::optional<std::size_t> find_call_column(const CallFile& file, bool has_class_column) {
  const HeadRow& header = file.input.get_header();
  const auto rows = file.input.get_head_rows();
  // A CN column of numbers holds copy counts, not calls.
  const auto column = header.find_column("value call gistic cna mutated altered alteration discretecna");
  if (column && std::ranges::any_of(rows, [&](const HeadRow& row) { return is_matrix_value(row[*column]); }))
    return column;
  for (std::size_t index = 0; index < header.cells.size() && !rows.empty() && !has_class_column; ++index) {
    const auto cells = rows | std::views::transform([&](const HeadRow& row) { return row[index]; });
    const auto value_count = std::ssize(rows) - std::ranges::count_if(cells, is_missing);
    // "Deletion" is also a type of small variant, but these states are not.
    const bool is_graded = std::ranges::any_of(cells, [](std::string_view cell) {
      return is_in_token_list(to_column_key(cell), "neutral diploid shallowdeletion deepdeletion hetloss homdel");
    });
    if (header.keys[index] != "varianttype" &&
        4 * std::ranges::count_if(cells, is_copy_number_label) > (is_graded ? 2 : 3) * value_count)
      return index;
  }
  return std::nullopt;
}

/// Sets the header of a matrix of classes, protein changes or labels: the first full row, if every other cell is a
/// call.
bool detect_word_matrix_header(Input& input) {
  const auto all_rows = input.get_head_rows();
  const auto is_title = [&](const HeadRow& row) {
    return row.cells.size() < 2 || row.width + 1 < all_rows.back().width;
  };
  const std::span<const HeadRow> rows{std::ranges::find_if_not(all_rows, is_title), all_rows.end()};
  if (rows.size() < 2) return false;
  const HeadRow& header = rows.front();
  const auto is_word = [](std::string_view cell) {
    return !is_missing(cell) && !is_matrix_value(cell) && is_call_value(cell);
  };
  if (header.find_column("class type mutation mutationtype variant proteinchange aachange status alteration") ||
      std::ranges::any_of(header.cells, is_word))
    return false;
  std::size_t word_count = 0;
  for (const HeadRow& row : rows.subspan(1)) {
    if (row.width < std::max<std::size_t>(header.cells.size(), 3)) return false;
    for (const std::string& cell : row.cells | std::views::drop(1)) {
      if (cell == "0" || is_missing(cell) || is_matrix_value(cell)) continue;
      if (!is_call_value(cell)) return false;
      ++word_count;
    }
  }
  if (word_count > 0) input.set_header(header);
  return word_count > 0;
}

void read_gene_rows(Input& input, const MatrixLayout& layout, CallValues& values) {
  std::vector<std::pair<std::size_t, std::uint32_t>> sample_columns;
  for (const auto& [column, name] : std::views::zip(layout.value_columns, layout.column_names))
    if (const auto sample = input.resolve_sample(name)) sample_columns.emplace_back(column, *sample);
  const std::size_t locus_column =
      input.get_header().find_column("cytoband chromosome chr").value_or(Cells::all_columns);
  const std::size_t id_column = input.get_header().find_column(columns::gene_id).value_or(Cells::all_columns);
  std::size_t gene_count = 0;
  while (input.read_next_row()) {
    layout.validate_row(input);
    const auto gene = resolve_called_gene(input, input.get_gene_cell(layout.name_column, id_column));
    if (!gene) continue;
    ++gene_count;
    input.get_context().record_chromosome(gene->id, parse_chromosome(input[locus_column]));
    for (const auto& [column, sample] : sample_columns)
      if (input[column] != "0") values.add_cell(column, sample, *gene);
  }
  for (const std::uint32_t sample : sample_columns | std::views::values) values.count_cells(sample, gene_count);
}

void read_sample_rows(Input& input, const MatrixLayout& layout, CallValues& values) {
  std::vector<std::pair<std::size_t, CalledGene>> gene_columns;
  for (const auto& [column, name] : std::views::zip(layout.value_columns, layout.column_names))
    if (const auto gene = resolve_called_gene(input, name)) gene_columns.emplace_back(column, *gene);
  while (input.read_next_row()) {
    layout.validate_row(input);
    const auto sample = input.resolve_sample(input[layout.name_column]);
    if (!sample) continue;
    values.count_cells(*sample, gene_columns.size());
    for (const auto& [column, gene] : gene_columns)
      if (input[column] != "0") values.add_cell(column, *sample, gene);
  }
  input.get_counter("{column|columns} read as genes, with a row for each sample").add(gene_columns.size());
}

}  // namespace

bool read_call_table(const CallFile& file, bool has_class_column) {
  Input& input = file.input;
  const auto sample_column = input.get_header().find_column(columns::sample);
  const auto gene_column = input.get_header().find_column(columns::gene);
  const auto value_column = find_call_column(file, has_class_column);
  if (!value_column || !gene_column) return false;
  const std::size_t id_column = input.get_header().find_column(columns::gene_id).value_or(Cells::all_columns);
  const std::size_t locus_column =
      input.get_header().find_column("cytoband chromosome chrom chr").value_or(Cells::all_columns);
  const auto file_sample = sample_column ? std::nullopt : file.resolve_file_sample();
  CallValues values{file, file.options.kind == CallKind::gistic, false};
  while (input.read_next_row()) {
    input.require_columns(std::max({*value_column, sample_column.value_or(0), *gene_column}) + 1);
    const auto sample = sample_column ? input.resolve_sample(input[*sample_column]) : file_sample;
    if (!sample) continue;
    values.count_cells(*sample, 1);
    const auto gene = resolve_called_gene(input, input.get_gene_cell(*gene_column, id_column));
    if (!gene) continue;
    input.get_context().record_chromosome(gene->id, parse_chromosome(input[locus_column]));
    values.add_cell(*value_column, *sample, *gene);
  }
  values.finish(false);
  return true;
}

bool read_call_matrix(const CallFile& file) {
  Input& input = file.input;
  const auto layout =
      detect_word_matrix_header(input) ? find_matrix_columns(input, is_call_value) : detect_matrix_layout(input);
  if (!layout) return false;
  // DepMap's mutation matrices have columns such as "TP53 (7157)", and 2 where both copies are mutated.
  const bool is_from_depmap = layout->is_transposed && fold_to_ascii(layout->column_names.back()).contains(" (") &&
                              file.options.kind == CallKind::any;
  CallValues values{file, file.options.kind == CallKind::gistic || layout->is_from_gistic, is_from_depmap};
  (layout->is_transposed ? read_sample_rows : read_gene_rows)(input, *layout, values);
  values.finish(true);
  return true;
}

}  // namespace driversweep::io
