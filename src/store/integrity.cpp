#include "store/integrity.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <cstdint>
#include <format>
#include <memory>
#include <ranges>
#include <string>

#include "store/files.hpp"

namespace driversweep::store {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view checksum_header_prefix = "driversweep results\n";
constexpr std::string_view hdf5_signature = "\x89HDF\r\n\x1a\n";
constexpr std::size_t scan_block_size = 1 << 18;

std::string compute_checksum_header(const File& file) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state{XXH3_createState(), XXH3_freeState};
  if (!state) throw std::bad_alloc{};
  XXH3_64bits_reset(state.get());
  const std::uint64_t file_size = file.size();
  for (std::uint64_t offset = checksum_header_size; offset < file_size; offset += scan_block_size) {
    const std::string block = file.read(offset, scan_block_size);
    XXH3_64bits_update(state.get(), block.data(), block.size());
  }
  std::string header = std::format("{}XXH3 {:016x}\n", checksum_header_prefix, XXH3_64bits_digest(state.get()));
  header.resize(checksum_header_size);
  return header;
}

std::uint64_t decode_little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes | std::views::reverse) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

/// See "Global Heap" in the HDF5 file format specification. The collection at `heap_offset` and each of its objects
/// start with a 16-byte header that ends with their size. Object 0 is the free space, whose size includes its header.
bool is_valid_global_heap(const File& file, std::uint64_t heap_offset) {
  constexpr std::uint64_t header_size = 16;
  const std::uint64_t heap_size = decode_little_endian(file.read(heap_offset + 8, 8));
  if (heap_size > file.size() - heap_offset) return false;
  const std::string heap = file.read(heap_offset, heap_size);
  for (std::uint64_t offset = header_size; offset + header_size <= heap.size();) {
    const std::string_view object = std::string_view{heap}.substr(offset);
    const std::uint64_t size = decode_little_endian(object.substr(8, 8));
    const bool is_free_space = decode_little_endian(object.substr(0, 2)) == 0;
    const std::uint64_t total_size = is_free_space ? size : header_size + (size + 7) / 8 * 8;
    if (size > object.size() || total_size > object.size() || total_size < header_size) return false;
    offset += total_size;
  }
  return true;
}

}  // namespace

DamagedResultsError::DamagedResultsError(const std::filesystem::path& path, std::string_view cause)
    : InputError{path.string(), 0,
                 std::format("this results file is damaged, or another program has modified it ({}); restore it from "
                             "a copy, or compute it again with driversweep run --overwrite",
                             cause)} {}

void write_checksum_header(const std::filesystem::path& path) {
  File file{path, O_RDWR};
  file.write(compute_checksum_header(file));
}

ChecksumStatus verify_checksum(const std::filesystem::path& path) {
  const File file{path, O_RDONLY};
  const std::string header = file.read(0, checksum_header_size);
  if (header.starts_with(hdf5_signature)) return ChecksumStatus::absent;
  if (!header.starts_with(checksum_header_prefix)) return ChecksumStatus::unknown_file;
  return header == compute_checksum_header(file) ? ChecksumStatus::valid : ChecksumStatus::mismatch;
}

bool has_corrupt_global_heap(const std::filesystem::path& path) {
  constexpr std::string_view signature = "GCOL\x01\0\0\0"sv;
  const File file{path, O_RDONLY};
  const std::uint64_t file_size = file.size();
  for (std::uint64_t offset = 0; offset < file_size; offset += scan_block_size) {
    const std::string block = file.read(offset, scan_block_size + signature.size() - 1);
    for (std::size_t index = block.find(signature); index != std::string::npos;
         index = block.find(signature, index + 1))
      if (!is_valid_global_heap(file, offset + index)) return true;
  }
  return false;
}

}  // namespace driversweep::store
