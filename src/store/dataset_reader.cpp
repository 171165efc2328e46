#include "store/dataset_reader.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "store/dataset_writer.hpp"

namespace driversweep::store {
namespace {

constexpr std::size_t cells_per_chunk = DatasetWriter::chunk_cell_count;

[[noreturn]] void throw_corrupt_column() { throw std::runtime_error{"a column of the results file is damaged"}; }

bool is_deflated(hid_t dataset, hid_t type) {
  const Hdf5Id creation_properties{H5Dget_create_plist(dataset)};
  hsize_t chunk_size = 0;
  return H5Pget_nfilters(creation_properties.get()) == 1 &&
         H5Pget_filter2(creation_properties.get(), 0, nullptr, nullptr, nullptr, 0, nullptr, nullptr) ==
             H5Z_FILTER_DEFLATE &&
         H5Pget_chunk(creation_properties.get(), 1, &chunk_size) == 1 && chunk_size == cells_per_chunk &&
         H5Tequal(Hdf5Id{H5Dget_type(dataset)}.get(), type) > 0;
}

/// Decompresses the zlib stream `compressed` into `bytes`. ISA-L is several times faster than HDF5's filter.
void inflate_bytes(std::string& bytes, std::string& compressed) {
  const auto state = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = reinterpret_cast<std::uint8_t*>(compressed.data());
  state->avail_in = static_cast<std::uint32_t>(compressed.size());
  state->next_out = reinterpret_cast<std::uint8_t*>(bytes.data());
  state->avail_out = static_cast<std::uint32_t>(bytes.size());
  if (isal_inflate_stateless(state.get()) != ISAL_DECOMP_OK || state->total_out != bytes.size()) throw_corrupt_column();
}

}  // namespace

DatasetReader::DatasetReader(Hdf5Id dataset, Hdf5Id type)
    : dataset_{std::move(dataset)},
      type_{std::move(type)},
      size_{get_cell_count(dataset_.get())},
      cell_width_{H5Tget_size(type_.get())},
      is_deflated_{is_deflated(dataset_.get(), type_.get())} {}

void DatasetReader::inflate_chunk(hsize_t first_index) {
  hsize_t stored_size = 0;
  check_hdf5(H5Dget_chunk_storage_size(dataset_.get(), &first_index, &stored_size));
  std::string bytes(stored_size, '\0');
  std::uint32_t skipped_filters = 0;
#if H5_VERSION_GE(2, 0, 0)
  std::size_t buffer_size = bytes.size();
  check_hdf5(H5Dread_chunk2(dataset_.get(), H5P_DEFAULT, &first_index, &skipped_filters, bytes.data(), &buffer_size));
#else
  check_hdf5(H5Dread_chunk(dataset_.get(), H5P_DEFAULT, &first_index, &skipped_filters, bytes.data()));
#endif
  if (!compressed_chunk_.empty() && bytes == compressed_chunk_) return;
  compressed_chunk_.clear();
  cells_.resize(cells_per_chunk * cell_width_);
  inflate_bytes(cells_, bytes);
  compressed_chunk_ = std::move(bytes);
}

std::string_view DatasetReader::load_chunk(std::size_t chunk_index) {
  if (cached_chunk_index_ == chunk_index) return cells_;
  cached_chunk_index_.reset();
  const std::size_t first_index = chunk_index * cells_per_chunk;
  if (is_deflated_) {
    inflate_chunk(first_index);
  } else {
    const std::size_t count = std::min(cells_per_chunk, size_ - first_index);
    cells_.resize(count * cell_width_);
    read_cells(dataset_.get(), type_.get(), first_index, count, cells_.data());
  }
  cached_chunk_index_ = chunk_index;
  return cells_;
}

void DatasetReader::read(std::size_t first_index, std::size_t count, void* cells) {
  if (first_index > size_ || count > size_ - first_index) throw_corrupt_column();
  for (std::size_t copied_count = 0; copied_count < count;) {
    const std::size_t chunk_offset = (first_index + copied_count) % cells_per_chunk;
    const std::size_t copy_count = std::min(count - copied_count, cells_per_chunk - chunk_offset);
    load_chunk((first_index + copied_count) / cells_per_chunk)
        .copy(static_cast<char*>(cells) + copied_count * cell_width_, copy_count * cell_width_,
              chunk_offset * cell_width_);
    copied_count += copy_count;
  }
}

}  // namespace driversweep::store
