#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace driversweep {

/// A matrix of measurements. Duplicate rows of the input file are averaged.
struct Matrix {
  std::string name;                 ///< The file name, without its directory.
  std::vector<std::uint32_t> rows;  ///< Sorted indices into a list of names, such as gene ids.
  std::vector<std::string> columns;
  std::vector<float> values;  ///< Row-major; NaN where missing.

  [[nodiscard]] std::span<const float> get_row(std::size_t row_index) const {
    return std::span{values}.subspan(row_index * columns.size(), columns.size());
  }

  void serialize(auto& archive) { archive(name, rows, columns, values); }
};

}  // namespace driversweep
