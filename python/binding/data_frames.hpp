#pragma once

#include <pybind11/pybind11.h>

#include <cstddef>
#include <string_view>

#include "driversweep/core/names.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::python {

/// Replaces invalid UTF-8, which a message may quote from an input.
[[nodiscard]] pybind11::str decode_text(std::string_view text);

/// Maps each column's name to a NumPy array of numbers, or to a list of strings with None for a missing cell. A gene
/// list is one string, as in TSV.
[[nodiscard]] pybind11::dict convert_table(const Table& table, const GeneNames& genes);

/// Passes the first `row_count` rows of `columns` to `write` as blocks of TSV. A column is a contiguous array of int64,
/// float32, float64 or objects, or a list. `format_cell` converts the items that are not a str, a float or None to str.
void write_columns(const pybind11::function& write, const pybind11::list& columns, std::size_t row_count,
                   const pybind11::function& format_cell);

}  // namespace driversweep::python
