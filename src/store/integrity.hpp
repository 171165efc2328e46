#pragma once

#include <cstddef>
#include <exception>
#include <filesystem>
#include <new>
#include <string_view>
#include <system_error>

#include "driversweep/core/error.hpp"

// Detection of damage in a results file. HDF5's own checksums omit its heaps and chunk indices, and Fletcher-32 cannot
// distinguish zeroed cells from the missing value -1, so the HDF5 user block holds a checksum of all following bytes.
namespace driversweep::store {

/// The size of the HDF5 user block in bytes.
inline constexpr std::size_t checksum_header_size = 512;

/// The message names the file and the recovery steps.
class DamagedResultsError : public InputError {
 public:
  DamagedResultsError(const std::filesystem::path& path, std::string_view cause);
};

/// Fills the user block of the closed HDF5 file `path`.
void write_checksum_header(const std::filesystem::path& path);

enum class ChecksumStatus : unsigned char {
  valid,
  mismatch,
  absent,        ///< An HDF5 file with no user block, as release 0.2.0 wrote.
  unknown_file,  ///< The file starts with neither the checksum header nor HDF5's signature.
};

[[nodiscard]] ChecksumStatus verify_checksum(const std::filesystem::path& path);

/// True if a global heap, where HDF5 stores text attributes, has an object of invalid size. HDF5 1.10 loops forever on
/// some of these, so call this before reading a file that has no checksum.
[[nodiscard]] bool has_corrupt_global_heap(const std::filesystem::path& path);

/// Returns `read()`, and rethrows the errors of decoding the results file `path` as DamagedResultsError.
decltype(auto) translate_read_errors(const std::filesystem::path& path, auto read) {
  try {
    return read();
  } catch (const InputError&) {
    throw;
  } catch (const std::system_error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    throw DamagedResultsError{path, "a table cannot be decoded"};
  }
}

}  // namespace driversweep::store
