#include "store/dataset_writer.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <format>
#include <memory>
#include <stdexcept>

namespace driversweep::store {
namespace {

/// Compresses `bytes` to the zlib stream that HDF5's deflate filter reads. ISA-L is many times faster than the filter.
std::string deflate_bytes(std::string& bytes) {
  std::string result(bytes.size() + bytes.size() / 16 + 1024, '\0');
  const auto stream = std::make_unique_for_overwrite<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 1;
  stream->gzip_flag = IGZIP_ZLIB;
  stream->end_of_stream = 1;
  stream->next_in = reinterpret_cast<std::uint8_t*>(bytes.data());
  stream->avail_in = static_cast<std::uint32_t>(bytes.size());
  stream->next_out = reinterpret_cast<std::uint8_t*>(result.data());
  stream->avail_out = static_cast<std::uint32_t>(result.size());
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw std::runtime_error{"a column could not be compressed"};
  result.resize(stream->total_out);
  return result;
}

}  // namespace

Hdf5Id make_link_properties() {
  Hdf5Id link_properties{H5Pcreate(H5P_LINK_CREATE)};
  check_hdf5(H5Pset_create_intermediate_group(link_properties.get(), 1));
  return link_properties;
}

DatasetWriter::DatasetWriter(hid_t file, hid_t type)
    : file_{file}, number_type_{type}, cell_width_{H5Tget_size(type)} {}

Hdf5Id DatasetWriter::make_cell_type() const {
  return number_type_ >= 0 ? Hdf5Id{H5Tcopy(number_type_)} : make_text_type(cell_width_);
}

void DatasetWriter::append_bytes(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t copy_count = std::min(bytes.size(), chunk_cell_count * cell_width_ - buffer_.size());
    buffer_.append(bytes.substr(0, copy_count));
    bytes.remove_prefix(copy_count);
    if (buffer_.size() == chunk_cell_count * cell_width_) write_chunk();
  }
}

void DatasetWriter::append_text(std::string_view text) {
  // Widening copies the column, so a chunked column rounds its width up to a power of two.
  if (text.size() > cell_width_) widen_cells(dataset_ ? std::bit_ceil(text.size()) : text.size());
  buffer_.append(text).append(cell_width_ - text.size(), '\0');
  if (buffer_.size() == chunk_cell_count * cell_width_) write_chunk();
}

void DatasetWriter::widen_cells(std::size_t width) {
  DatasetWriter widened_writer{file_};
  widened_writer.cell_width_ = width;
  for (std::size_t first_index = 0; first_index < written_count_; first_index += chunk_cell_count) {
    widened_writer.buffer_.resize(chunk_cell_count * width);
    read_cells(dataset_.get(), widened_writer.make_cell_type().get(), first_index, chunk_cell_count,
               widened_writer.buffer_.data());
    widened_writer.write_chunk();
  }
  for (std::size_t offset = 0; offset < buffer_.size(); offset += cell_width_)
    widened_writer.append_text(std::string_view{buffer_}.substr(offset, cell_width_));
  if (dataset_) {
    dataset_.close();
    check_hdf5(H5Ldelete(file_, temporary_path_.c_str(), H5P_DEFAULT));
  }
  *this = std::move(widened_writer);
}

void DatasetWriter::create_chunked_dataset() {
  const hsize_t initial_size = 0;
  const hsize_t max_size = H5S_UNLIMITED;
  const hsize_t chunk_size = cells_per_chunk_;
  const Hdf5Id space{H5Screate_simple(1, &initial_size, &max_size)};
  const Hdf5Id creation_properties{H5Pcreate(H5P_DATASET_CREATE)};
  check_hdf5(H5Pset_chunk(creation_properties.get(), 1, &chunk_size));
  check_hdf5(H5Pset_deflate(creation_properties.get(), 1));
  // Not H5Dcreate_anon: a version 2 object header that leaves the metadata cache is reloaded with a link count of 1, so
  // H5Olink does not cancel the deletion of the anonymous dataset, and closing it frees its storage.
  static std::atomic<std::uint64_t> dataset_count;
  temporary_path_ = std::format("/unfinished-{}", dataset_count++);
  dataset_ = Hdf5Id{H5Dcreate2(file_, temporary_path_.c_str(), make_cell_type().get(), space.get(), H5P_DEFAULT,
                               creation_properties.get(), H5P_DEFAULT)};
}

void DatasetWriter::write_chunk() {
  if (!dataset_) create_chunked_dataset();
  const hsize_t first_index = written_count_;
  const hsize_t total_count = size();
  buffer_.resize(cells_per_chunk_ * cell_width_);
  if (buffer_ != last_chunk_) {
    last_compressed_chunk_ = deflate_bytes(buffer_);
    std::swap(buffer_, last_chunk_);
  }
  check_hdf5(H5Dset_extent(dataset_.get(), &total_count));
  check_hdf5(H5Dwrite_chunk(dataset_.get(), H5P_DEFAULT, 0, &first_index, last_compressed_chunk_.size(),
                            last_compressed_chunk_.data()));
  written_count_ = total_count;
  buffer_.clear();
}

void DatasetWriter::write_compact_dataset(hid_t group, const std::string& path) {
  const hsize_t total_count = size();
  const Hdf5Id space{H5Screate_simple(1, &total_count, nullptr)};
  const Hdf5Id type = make_cell_type();
  const Hdf5Id creation_properties{H5Pcreate(H5P_DATASET_CREATE)};
  if (total_count > 0) check_hdf5(H5Pset_layout(creation_properties.get(), H5D_COMPACT));
  dataset_ = Hdf5Id{H5Dcreate2(group, path.c_str(), type.get(), space.get(), make_link_properties().get(),
                               creation_properties.get(), H5P_DEFAULT)};
  if (total_count > 0) check_hdf5(H5Dwrite(dataset_.get(), type.get(), H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer_.data()));
}

Hdf5Id DatasetWriter::finish(hid_t group, const std::string& path) {
  // An object header message is limited to 64 KiB.
  constexpr std::size_t max_compact_bytes = 60'000;
  if (!dataset_ && buffer_.size() <= max_compact_bytes) {
    write_compact_dataset(group, path);
    return std::move(dataset_);
  }
  if (!buffer_.empty()) {
    if (!dataset_) cells_per_chunk_ = size();
    write_chunk();
  }
  check_hdf5(H5Lmove(file_, temporary_path_.c_str(), group, path.c_str(), make_link_properties().get(), H5P_DEFAULT));
  return std::move(dataset_);
}

}  // namespace driversweep::store
