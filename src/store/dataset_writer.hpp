#pragma once

#include <span>
#include <string>
#include <string_view>

#include "store/hdf5.hpp"

namespace driversweep::store {

/// Writes a one-dimensional dataset sequentially and buffers at most one chunk. A small dataset is
/// stored in its object header, which is faster; a larger one is compressed. Both forms have a checksum that HDF5
/// verifies.
class DatasetWriter {
 public:
  static constexpr std::size_t chunk_cell_count = 8192;

  /// Creates a numeric dataset of the native HDF5 `type`.
  DatasetWriter(hid_t file, hid_t type);
  /// Creates a string dataset. The cell width grows to fit the longest string.
  explicit DatasetWriter(hid_t file) : file_{file} {}

  [[nodiscard]] std::size_t size() const { return written_count_ + buffer_.size() / cell_width_; }

  template <class Number>
  void append(std::span<const Number> numbers) {
    append_bytes({reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()});
  }
  void append_text(std::string_view text);

  /// Flushes the buffer and links the dataset at `path`. The caller closes the returned id.
  [[nodiscard]] Hdf5Id finish(hid_t group, const std::string& path);

 private:
  [[nodiscard]] Hdf5Id make_cell_type() const;
  void append_bytes(std::string_view bytes);
  void widen_cells(std::size_t width);
  void create_chunked_dataset();
  void write_compact_dataset(hid_t group, const std::string& path);
  void write_chunk();

  hid_t file_;
  hid_t number_type_ = H5I_INVALID_HID;
  std::size_t cell_width_ = 1;
  std::size_t cells_per_chunk_ = chunk_cell_count;  ///< Smaller only for a dataset that consists of one short chunk.
  Hdf5Id dataset_;
  std::string temporary_path_;  ///< The link of a chunked dataset until finish().
  std::size_t written_count_ = 0;
  std::string buffer_;
  std::string last_chunk_;  ///< Coordinates repeat, so consecutive chunks are often equal.
  std::string last_compressed_chunk_;
};

/// Link creation properties that create missing intermediate groups.
[[nodiscard]] Hdf5Id make_link_properties();

}  // namespace driversweep::store
