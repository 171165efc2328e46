#include "data_frames.hpp"

#include <pybind11/numpy.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace driversweep::python {
namespace {

namespace py = pybind11;

template <class Number>
  requires std::is_arithmetic_v<Number>
py::object convert_cells(const std::vector<Number>& cells, const GeneNames& /*genes*/) {
  return py::array_t<Number>{std::ssize(cells), cells.data()};
}

/// Equal cells share one string, since a coordinate column repeats a few values over millions of rows.
py::object convert_cells(const std::vector<std::string>& cells, const GeneNames& /*genes*/) {
  std::unordered_map<std::string_view, py::object> strings{{"", py::none{}}};
  py::list items{cells.size()};
  for (const auto [row, cell] : std::views::enumerate(cells)) {
    py::object& item = strings[cell];
    if (!item) item = decode_text(cell);
    items[static_cast<std::size_t>(row)] = item;
  }
  return items;
}

py::object convert_cells(const std::vector<Genes>& cells, const GeneNames& genes) {
  const auto join_names = [&](const Genes& cell) { return genes.join_names(cell); };
  return convert_cells(cells | std::views::transform(join_names) | std::ranges::to<std::vector>(), genes);
}

/// A whole number has no decimal point or exponent: pandas stores identifiers as floats if one is missing.
template <class Number>
void append_number(std::string& text, Number value) {
  if constexpr (std::floating_point<Number>) {
    constexpr Number max_exact_integer = 0x1p53;
    if (std::isnan(value)) return;
    if (std::abs(value) <= max_exact_integer && value == std::trunc(value))
      return append_number(text, static_cast<std::int64_t>(value));
  }
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

/// Unlike io::write_tsv, this does not escape formulas: `-` is an allele.
void append_string(std::string& text, py::handle string) {
  Py_ssize_t size = 0;
  const char* characters = PyUnicode_AsUTF8AndSize(string.ptr(), &size);
  if (characters == nullptr) throw py::error_already_set{};
  const std::string_view cell{characters, static_cast<std::size_t>(size)};
  const auto needs_quotes = [](char character) {
    return character == '\t' || character == '\n' || character == '\r' || character == '"';
  };
  if (std::ranges::none_of(cell, needs_quotes)) {
    text += cell;
    return;
  }
  text += '"';
  for (const char character : cell) text.append(character == '"' ? 2 : 1, character);
  text += '"';
}

void append_object(std::string& text, py::handle cell, const py::function& format_cell) {
  if (py::isinstance<py::str>(cell))
    append_string(text, cell);
  else if (py::isinstance<py::float_>(cell))
    append_number(text, PyFloat_AS_DOUBLE(cell.ptr()));
  else if (!cell.is_none())
    append_string(text, format_cell(cell));
}

using ColumnView = std::variant<const std::int64_t*, const float*, const double*, PyObject* const*>;

template <class Number>
using ContiguousArray = py::array_t<Number, py::array::c_style>;

/// The view is valid while `column` is alive and unmodified.
ColumnView view_column(py::handle column, std::size_t row_count) {
  if (py::len(column) < row_count) throw py::value_error{"a column has fewer than row_count cells"};
  if (py::isinstance<py::list>(column)) return PySequence_Fast_ITEMS(column.ptr());
  const auto array = column.cast<py::array>();
  const void* cells = array.data();
  if (array.dtype().kind() == 'O' && (array.flags() & py::array::c_style) != 0)
    return static_cast<PyObject* const*>(cells);
  if (ContiguousArray<std::int64_t>::check_(column)) return static_cast<const std::int64_t*>(cells);
  if (ContiguousArray<float>::check_(column)) return static_cast<const float*>(cells);
  if (ContiguousArray<double>::check_(column)) return static_cast<const double*>(cells);
  throw py::type_error{"a column must be a list, or a contiguous array of int64, float32, float64 or objects"};
}

}  // namespace

py::str decode_text(std::string_view text) {
  PyObject* string = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
  if (string == nullptr) throw py::error_already_set{};
  return py::reinterpret_steal<py::str>(string);
}

py::dict convert_table(const Table& table, const GeneNames& genes) {
  py::dict columns;
  for (const Column& column : table.get_columns())
    columns[decode_text(column.name)] =
        std::visit([&](const auto& cells) { return convert_cells(cells, genes); }, column.values);
  return columns;
}

void write_columns(const py::function& write, const py::list& columns, std::size_t row_count,
                   const py::function& format_cell) {
  constexpr std::size_t block_size = 1 << 18;
  std::vector<ColumnView> views;
  for (const py::handle column : columns) views.push_back(view_column(column, row_count));
  std::string text;
  for (std::size_t row = 0; row < row_count && !views.empty(); ++row) {
    for (const ColumnView& view : views) {
      std::visit(
          [&]<class Value>(const Value* cells) {
            if constexpr (std::is_arithmetic_v<Value>)
              append_number(text, cells[row]);
            else
              append_object(text, cells[row], format_cell);
          },
          view);
      text += '\t';
    }
    text.back() = '\n';
    if (text.size() < block_size && row + 1 < row_count) continue;
    write(py::memoryview::from_memory(text));
    text.clear();
    if (PyErr_CheckSignals() != 0) throw py::error_already_set{};
  }
}

}  // namespace driversweep::python
