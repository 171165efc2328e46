#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "store/hdf5.hpp"

namespace driversweep::store {

/// Reads a one-dimensional dataset chunk by chunk and caches the last chunk, so that short sequential reads are cheap.
class DatasetReader {
 public:
  /// Cells are converted to the memory type `type`.
  DatasetReader(Hdf5Id dataset, Hdf5Id type);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// The size of one cell in bytes.
  [[nodiscard]] std::size_t get_cell_width() const { return cell_width_; }
  /// Copies `count` cells starting at `first_index`. Throws if the range is out of bounds or the dataset is corrupt.
  void read(std::size_t first_index, std::size_t count, void* cells);

 private:
  [[nodiscard]] std::string_view load_chunk(std::size_t chunk_index);
  void inflate_chunk(hsize_t first_index);

  Hdf5Id dataset_;
  Hdf5Id type_;
  std::size_t size_;
  std::size_t cell_width_;
  bool is_deflated_;  ///< True if stored in DatasetWriter's chunked, compressed layout.
  std::optional<std::size_t> cached_chunk_index_;
  std::string cells_;
  std::string
      compressed_chunk_;  ///< Compressed form of `cells_`. Coordinates repeat, so consecutive chunks are often equal.
};

}  // namespace driversweep::store
