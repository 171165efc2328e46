#pragma once

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <source_location>
#include <string>
#include <utility>
#include <vector>

namespace driversweep::store {

/// Throws if the HDF5 `status` is negative; std::system_error if the disk is full.
void check_hdf5(std::int64_t status, std::source_location location = std::source_location::current());

/// Owns an HDF5 identifier of any kind.
class Hdf5Id {
 public:
  Hdf5Id() = default;
  /// Takes ownership of `id`; throws if it is negative.
  explicit Hdf5Id(hid_t id, std::source_location location = std::source_location::current());
  Hdf5Id(Hdf5Id&& other) noexcept : id_{std::exchange(other.id_, H5I_INVALID_HID)} {}
  Hdf5Id& operator=(Hdf5Id&& other) noexcept;
  ~Hdf5Id();

  [[nodiscard]] hid_t get() const { return id_; }
  explicit operator bool() const { return id_ >= 0; }

  /// Closing flushes HDF5's buffers, so writers must call this: unlike the destructor, it throws on failure.
  void close();

 private:
  hid_t id_ = H5I_INVALID_HID;
};

[[nodiscard]] Hdf5Id create_hdf5_file(const std::filesystem::path& path);
/// Opens the file read-only.
[[nodiscard]] Hdf5Id open_hdf5_file(const std::filesystem::path& path);

/// UTF-8 text of `width` bytes, padded with zeros.
[[nodiscard]] Hdf5Id make_text_type(std::size_t width);

/// Reads `count` cells of a one-dimensional dataset, starting at `first_index`, into `cells` as `type`.
void read_cells(hid_t dataset, hid_t type, std::size_t first_index, std::size_t count, void* cells);
[[nodiscard]] std::size_t get_cell_count(hid_t dataset);

/// In creation order if the group tracks it, otherwise by name.
[[nodiscard]] std::vector<std::string> list_member_names(hid_t group);
/// True if `path` and all its parent groups exist.
[[nodiscard]] bool has_member(hid_t file, const std::string& path);

[[nodiscard]] bool has_attribute(hid_t object, const char* name);
void write_attribute(hid_t object, const char* name, std::uint64_t value);
void write_attribute(hid_t object, const char* name, const std::string& text);
[[nodiscard]] std::uint64_t read_integer_attribute(hid_t object, const char* name);
[[nodiscard]] std::string read_text_attribute(hid_t object, const char* name);

}  // namespace driversweep::store
