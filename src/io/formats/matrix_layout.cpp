#include "io/formats/matrix_layout.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "io/formats/gene_cells.hpp"

namespace driversweep::io {
namespace {

constexpr std::string_view annotation_keys =
    "entrezgeneid entrezid entrez locusid geneid ensemblid ensemblgeneid cytoband description chromosome chr start end "
    "strand length genetype total sum count freq frequency percent";

std::optional<std::size_t> find_row_label_column(const HeadRow& row) {
  const auto gene = row.find_column(columns::gene);
  return gene ? gene : row.find_column(columns::rna);
}

/// Whether `row`, excluding its first cell, has numeric or boolean cells, and at least as many of them as text cells.
bool has_matrix_values(const HeadRow& row) {
  std::size_t value_count = 0;
  std::size_t text_count = 0;
  for (std::size_t column_index = 1; column_index < row.cells.size(); ++column_index) {
    if (text_count > 0 && decode_date_serial(row[column_index])) continue;
    if (is_matrix_value(row[column_index]))
      ++value_count;
    else if (!is_missing(row[column_index]))
      ++text_count;
  }
  return value_count > 0 && value_count >= text_count;
}

/// Sample names may be numeric, so the header is identified by its gene or RNA column key if possible, and otherwise as
/// the last row above the values.
bool detect_matrix_header(Input& input) {
  const auto rows = input.get_head_rows();
  constexpr std::ptrdiff_t max_header_row_count = 4;  // A title, and the header.
  const auto value_row_count = std::ranges::count_if(rows, has_matrix_values);
  if (value_row_count == 0 || 2 * value_row_count < std::ssize(rows) - max_header_row_count) return false;
  const std::size_t width = rows[rows.size() / 2].width;
  const auto is_data = [&](const HeadRow& row) {
    return has_matrix_values(row) && row.width >= width && !row[0].empty();
  };
  const auto has_label_column = [&](const HeadRow& row) { return row.cells.size() >= 2 && find_row_label_column(row); };
  if (input.find_header(has_label_column)) return true;
  const auto first_data_row = std::ranges::find_if(rows, is_data);
  if (first_data_row == rows.end()) return false;
  if (first_data_row == rows.begin())
    input.reject_file("the rows hold numbers, but no header names the columns; add a line such as \"gene S1 S2\"");
  // Firehose repeats the unit, such as "normalized_count", in a row below the samples.
  const HeadRow& previous_row = first_data_row[-1];
  const bool has_unit_row =
      first_data_row - rows.begin() > 1 && first_data_row[-2].cells.size() == previous_row.cells.size() &&
      previous_row.cells.size() > 2 &&
      std::equal(previous_row.cells.begin() + 2, previous_row.cells.end(), previous_row.cells.begin() + 1);
  const HeadRow& header = has_unit_row ? first_data_row[-2] : previous_row;
  input.set_header(header, previous_row.line + 1 - header.line);
  return true;
}

/// Whether `text` has the syntax of a gene: "TP53", "TP53 (7157)", "MYC_AMP" or an Ensembl id.
bool is_gene_label(std::string_view label) {
  const std::string folded_label = fold_to_ascii(label);
  std::string_view text = folded_label;
  strip_event_suffix(text);
  text = text.substr(0, std::min(text.find(" ("), text.find('|')));
  return is_gene_symbol(text) || is_date(text) || text.starts_with("ENSG0");
}

/// Whether most `names` are gene labels, and not a numbered series such as S1, S2, S3.
bool are_gene_labels(std::span<const std::string_view> names) {
  const auto has_other_stem = [&](std::string_view name) {
    return strip_trailing_digits(name) != strip_trailing_digits(names.front());
  };
  return 2 * std::ranges::count_if(names, is_gene_label) > std::ssize(names) &&
         (std::ranges::any_of(names, has_other_stem) || names.front().starts_with("ENSG0"));
}

/// Whether the rows are samples. The evidence is, in this order: barcodes, a column headed as genes, well-known genes,
/// and the syntax of the names. Without any, the rows are genes, unless the corner cell contradicts that.
bool has_sample_rows(const Input& input) {
  const HeadRow& header = input.get_header();
  const auto rows = input.get_head_rows();
  if (rows.empty()) return false;
  const auto sample_column = header.find_column(columns::sample);
  const auto row_names = rows |
                         std::views::transform([&](const HeadRow& row) { return row[sample_column.value_or(0)]; }) |
                         std::ranges::to<std::vector>();
  const auto column_names = header.cells | std::views::drop(1) | std::ranges::to<std::vector<std::string_view>>();
  const auto is_sample_id = [](std::string_view name) { return is_barcode(name) || name.starts_with("ACH-"); };
  if (is_sample_id(row_names.front())) return true;
  if (find_row_label_column(header) || std::ranges::any_of(column_names, is_sample_id)) return false;
  const auto is_known_gene = [](std::string_view name) {
    return is_well_known_gene(name.substr(0, name.find_first_of(" (|_")));
  };
  const bool has_known_column = std::ranges::any_of(column_names, is_known_gene);
  if (has_known_column != std::ranges::any_of(row_names, is_known_gene)) return has_known_column;
  const bool has_gene_columns = are_gene_labels(column_names);
  const bool has_gene_rows = are_gene_labels(row_names) || is_number(row_names.front()) ||
                             to_lower_case(row_names.front()).starts_with("hsa-");
  // UCSC Xena heads its column of genes "sample", so that corner cell needs the support of the names.
  if (sample_column && has_gene_columns != has_gene_rows) return has_gene_columns;
  if (sample_column == 0U || (has_gene_columns && !has_gene_rows && header[0].empty()))
    input.reject_row(
        "the rows may be samples or genes; head the first column gene if they are genes, or transpose the matrix");
  return false;
}

/// Whether `header[column_index]` is a name that R or pandas assigns to row numbers when a file is read and rewritten.
bool is_row_number_column(const HeadRow& header, std::size_t column_index) {
  return header[column_index].starts_with("Unnamed: ") ||
         (column_index == 0 && (header[0].empty() || is_in_token_list(header[0], "X ...1 index")));
}

}  // namespace

bool is_matrix_value(std::string_view cell) {
  return is_number(cell) || equals_ignore_case(cell, "true") || equals_ignore_case(cell, "false");
}

void MatrixLayout::validate_row(const Input& input) const {
  if (input.get_cells().size() < column_count || input.get_cells().get_trimmed_size() > column_count)
    input.reject_row_width(column_count);
}

std::optional<MatrixLayout> detect_matrix_layout(Input& input) {
  if (!detect_matrix_header(input)) return std::nullopt;
  return find_matrix_columns(input, is_number);
}

MatrixLayout find_matrix_columns(Input& input, bool (*is_value)(std::string_view)) {
  if (!find_row_label_column(input.get_header())) input.allow_row_names();
  const HeadRow& header = input.get_header();
  const auto rows = input.get_head_rows();
  MatrixLayout layout;
  layout.is_transposed = has_sample_rows(input);
  layout.name_column =
      (layout.is_transposed ? header.find_column(columns::sample) : find_row_label_column(header)).value_or(0);
  const bool has_gene_labels =
      layout.is_transposed && 2 * std::ranges::count_if(header.cells, is_gene_label) >= std::ssize(header.cells);
  const auto ends_in_name = [&](const HeadRow& row) {
    return !is_value(row.cells.back()) && !is_missing(row.cells.back());
  };
  if (layout.is_transposed &&
      (is_gene_label(header[layout.name_column]) ||
       (header.width > header.cells.size() && std::ranges::all_of(rows, ends_in_name))) &&
      !header.find_column(columns::sample) &&
      std::ranges::all_of(rows, [](const HeadRow& row) { return is_number(row[0]); }))
    input.reject_row(
        "the columns are genes, but the first does not hold the samples; head the column that does sample");
  layout.column_count = header.cells.size();
  layout.is_from_gistic = header.find_column("cytoband locusid").has_value();
  for (std::size_t column_index = 0; column_index < header.cells.size(); ++column_index) {
    if (column_index == layout.name_column || is_row_number_column(header, column_index)) continue;
    const auto has_text = [&](const HeadRow& row) {
      return row[column_index].size() > 5 && !is_value(row[column_index]);
    };
    if (is_in_token_list(header.keys[column_index], annotation_keys) ||
        is_in_token_list(header.keys[column_index], columns::gene)) {
      input
          .get_counter(layout.is_transposed ? "{column|columns} skipped: not a gene"
                                            : "{column|columns} skipped: not a sample")
          .add(header[column_index]);
      continue;
    }
    if (header[column_index].empty())
      input.reject_row(std::format("column {} has no name; name its sample, or remove it", column_index + 1));
    if (has_gene_labels && !is_gene_label(header[column_index]) &&
        to_lower_case(header[column_index]).substr(1) == header[column_index].substr(1) &&
        !is_number(header[column_index])) {
      input.get_warning_counter("{column|columns} skipped: not a gene symbol").add();
      continue;
    }

    if (rows.size() > 1 && std::ranges::all_of(rows, has_text)) {
      input.get_warning_counter("{column|columns} skipped: text, not values").add();
      continue;
    }
    layout.value_columns.push_back(column_index);
    layout.column_names.push_back(header.cells[column_index]);
  }
  if (layout.value_columns.empty()) input.reject_row("the matrix has no column of values; give one for each sample");
  return layout;
}

}  // namespace driversweep::io
