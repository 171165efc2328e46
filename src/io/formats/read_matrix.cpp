#include "io/formats/read_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/plural.hpp"
#include "io/formats/matrix_layout.hpp"

namespace driversweep::io {
namespace {

constexpr float missing_matrix_value = std::numeric_limits<float>::quiet_NaN();

void append_mean_row(const Matrix& matrix, std::span<const std::size_t> rows, std::vector<float>& values) {
  for (std::size_t column = 0; column < matrix.columns.size(); ++column) {
    double sum = 0;
    int value_count = 0;
    for (const std::size_t row : rows) {
      const float value = matrix.get_row(row)[column];
      if (std::isnan(value)) continue;
      sum += value;
      ++value_count;
    }
    values.push_back(value_count > 0 ? static_cast<float>(sum / value_count) : missing_matrix_value);
  }
}

}  // namespace

Matrix read_matrix(LoadContext& context, const Source& source, const RowIndexLookup& find_row_index) {
  Input input{context, source, [](const HeadRow& row) {
                return row.cells.size() > 2 && !is_number(row[0]) &&
                       std::all_of(row.cells.begin() + 1, row.cells.end(), is_number);
              }};
  const auto layout = detect_matrix_layout(input);
  if (!layout) input.reject_file("this is not a matrix; give a header of samples, then a name and numbers in each row");
  if (layout->is_transposed)
    input.reject_row("the rows are samples; transpose the matrix, so that it has a row for each gene");
  for (const std::string& name : layout->column_names) input.look_up_name(context.samples, name);
  Matrix matrix{source.get_label(), {}, layout->column_names, {}};
  Counter& missing_counter = input.get_counter("{value is|values are} missing");
  while (input.read_next_row()) {
    layout->validate_row(input);
    const auto row = find_row_index(input, input[layout->name_column]);
    if (!row) continue;
    matrix.rows.push_back(*row);
    input.check_limit(matrix.values.size() + matrix.columns.size(), limits::max_matrix_value_count, "values");
    for (const std::size_t column : layout->value_columns) {
      const auto value = input.get_number(column);
      const bool is_valid = value && std::abs(*value) <= std::numeric_limits<float>::max();
      matrix.values.push_back(is_valid ? static_cast<float>(*value) : missing_matrix_value);
      if (!is_valid) missing_counter.add();
    }
  }
  auto distinct_rows = matrix.rows;
  sort_unique(distinct_rows);
  input.get_counter("{row|rows} averaged with another of the same name").add(matrix.rows.size() - distinct_rows.size());
  input.finish("a matrix of " + format_count(matrix.columns.size(), "column"));
  return matrix;
}

Matrix read_gene_matrix(LoadContext& context, const Source& source) {
  return read_matrix(context, source, [&](Input& input, std::string_view name) {
    return input.resolve_name(context.genes, name, false);
  });
}

void reindex_rows(Matrix& matrix, std::span<const std::uint32_t> new_indices) {
  const auto get_new_index = [&](std::size_t row) { return new_indices[matrix.rows[row]]; };
  std::vector<std::size_t> order(matrix.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, get_new_index);
  std::vector<std::uint32_t> rows;
  std::vector<float> values;
  values.reserve(matrix.values.size());
  for (auto first = order.begin(); first != order.end();) {
    const auto last =
        std::find_if(first, order.end(), [&](std::size_t row) { return get_new_index(row) != get_new_index(*first); });
    rows.push_back(get_new_index(*first));
    if (last - first == 1)
      values.insert(values.end(), matrix.get_row(*first).begin(), matrix.get_row(*first).end());
    else
      append_mean_row(matrix, {first, last}, values);
    first = last;
  }
  matrix.rows = std::move(rows);
  matrix.values = std::move(values);
}

Matrix join_columns(std::vector<Matrix> matrices) {
  if (matrices.size() == 1) return std::move(matrices.front());
  Matrix joined;
  for (const Matrix& matrix : matrices) {
    joined.name += (joined.name.empty() ? "" : ", ") + matrix.name;
    joined.rows.insert(joined.rows.end(), matrix.rows.begin(), matrix.rows.end());
    joined.columns.insert(joined.columns.end(), matrix.columns.begin(), matrix.columns.end());
  }
  sort_unique(joined.rows);
  if (joined.rows.size() * joined.columns.size() > limits::max_matrix_value_count)
    throw InputError{joined.name, 0,
                     "the joined matrices exceed the limit of " + format_with_commas(limits::max_matrix_value_count) +
                         " values; use fewer matrices"};
  joined.values.assign(joined.rows.size() * joined.columns.size(), missing_matrix_value);
  std::size_t first_column = 0;
  for (const Matrix& matrix : matrices) {
    for (std::size_t row_index = 0; row_index < matrix.rows.size(); ++row_index) {
      const auto row =
          static_cast<std::size_t>(std::ranges::lower_bound(joined.rows, matrix.rows[row_index]) - joined.rows.begin());
      std::ranges::copy(matrix.get_row(row_index), joined.values.data() + row * joined.columns.size() + first_column);
    }
    first_column += matrix.columns.size();
  }
  return joined;
}

}  // namespace driversweep::io
