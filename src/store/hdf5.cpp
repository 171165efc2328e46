#include "store/hdf5.hpp"

#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "store/files.hpp"
#include "store/integrity.hpp"
#include "store/start_hdf5.hpp"

namespace driversweep::store {
namespace {

std::string get_innermost_error() {
  std::string text;
  const auto store_innermost_error = [](unsigned depth, const H5E_error2_t* error, void* user_data) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(user_data) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, store_innermost_error, &text);
  return text;
}

Hdf5Id make_file_access_properties() {
  start_hdf5();
  Hdf5Id access_properties{H5Pcreate(H5P_FILE_ACCESS)};
  // Cluster file systems often reject locks, and a published results file is immutable.
  check_hdf5(H5Pset_file_locking(access_properties.get(), false, true));
  // Disable the chunk cache: DatasetReader has its own, and hundreds of columns may be open at once.
  check_hdf5(H5Pset_cache(access_properties.get(), 0, 1, 0, 1));
  return access_properties;
}

void write_scalar(hid_t object, const char* name, hid_t type, const void* value) {
  const Hdf5Id space{H5Screate(H5S_SCALAR)};
  Hdf5Id attribute{H5Acreate2(object, name, type, space.get(), H5P_DEFAULT, H5P_DEFAULT)};
  check_hdf5(H5Awrite(attribute.get(), type, value));
  attribute.close();
}

void read_scalar(hid_t object, const char* name, hid_t type, void* value) {
  const Hdf5Id attribute{H5Aopen(object, name, H5P_DEFAULT)};
  const Hdf5Id space{H5Aget_space(attribute.get())};
  if (H5Sget_simple_extent_npoints(space.get()) != 1)
    throw std::runtime_error{"attribute " + std::string{name} + " is not a single value"};
  check_hdf5(H5Aread(attribute.get(), type, value));
}

}  // namespace

void start_hdf5() {
  H5dont_atexit();
  check_hdf5(H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr));
}

void check_hdf5(std::int64_t status, std::source_location location) {
  if (status >= 0) return;
  const std::error_code error_code{errno, std::generic_category()};
  if (is_disk_full_error(error_code)) throw std::system_error{error_code};
  throw std::runtime_error{"HDF5 failed at " + std::filesystem::path{location.file_name()}.filename().string() + ":" +
                           std::to_string(location.line()) + ": " + get_innermost_error()};
}

Hdf5Id::Hdf5Id(hid_t id, std::source_location location) : id_{id} { check_hdf5(id, location); }

Hdf5Id& Hdf5Id::operator=(Hdf5Id&& other) noexcept {
  std::swap(id_, other.id_);
  return *this;
}

Hdf5Id::~Hdf5Id() {
  if (id_ >= 0) H5Idec_ref(id_);
}

void Hdf5Id::close() { check_hdf5(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

Hdf5Id create_hdf5_file(const std::filesystem::path& path) {
  const Hdf5Id access_properties = make_file_access_properties();
  // The format of HDF5 1.8 is the oldest with checksummed object headers, which every reader verifies.
  check_hdf5(H5Pset_libver_bounds(access_properties.get(), H5F_LIBVER_V18, H5F_LIBVER_V18));
  const Hdf5Id creation_properties{H5Pcreate(H5P_FILE_CREATE)};
  check_hdf5(H5Pset_userblock(creation_properties.get(), checksum_header_size));
  return Hdf5Id{H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation_properties.get(), access_properties.get())};
}

Hdf5Id open_hdf5_file(const std::filesystem::path& path) {
  const Hdf5Id access_properties = make_file_access_properties();
  return Hdf5Id{H5Fopen(path.c_str(), H5F_ACC_RDONLY, access_properties.get())};
}

Hdf5Id make_text_type(std::size_t width) {
  Hdf5Id type{H5Tcopy(H5T_C_S1)};
  check_hdf5(H5Tset_size(type.get(), width));
  check_hdf5(H5Tset_cset(type.get(), H5T_CSET_UTF8));
  check_hdf5(H5Tset_strpad(type.get(), H5T_STR_NULLPAD));
  return type;
}

void read_cells(hid_t dataset, hid_t type, std::size_t first_index, std::size_t count, void* cells) {
  if (count == 0) return;
  const hsize_t start = first_index;
  const hsize_t length = count;
  const Hdf5Id file_space{H5Dget_space(dataset)};
  check_hdf5(H5Sselect_hyperslab(file_space.get(), H5S_SELECT_SET, &start, nullptr, &length, nullptr));
  const Hdf5Id memory_space{H5Screate_simple(1, &length, nullptr)};
  check_hdf5(H5Dread(dataset, type, memory_space.get(), file_space.get(), H5P_DEFAULT, cells));
}

std::size_t get_cell_count(hid_t dataset) {
  const Hdf5Id space{H5Dget_space(dataset)};
  if (H5Sget_simple_extent_ndims(space.get()) != 1) throw std::runtime_error{"a column is not one-dimensional"};
  return static_cast<std::size_t>(H5Sget_simple_extent_npoints(space.get()));
}

std::vector<std::string> list_member_names(hid_t group) {
  const Hdf5Id creation_properties{H5Gget_create_plist(group)};
  unsigned order_flags = 0;
  check_hdf5(H5Pget_link_creation_order(creation_properties.get(), &order_flags));
  std::vector<std::string> names;
  const auto collect_name = [](hid_t, const char* name, const H5L_info_t*, void* user_data) -> herr_t {
    static_cast<std::vector<std::string>*>(user_data)->emplace_back(name);
    return 0;
  };
  check_hdf5(H5Literate(group, order_flags != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, nullptr,
                        collect_name, &names));
  return names;
}

bool has_member(hid_t file, const std::string& path) {
  const std::size_t slash_index = path.rfind('/');
  if (slash_index != std::string::npos && !has_member(file, path.substr(0, slash_index))) return false;
  if (path.empty()) return false;
  const htri_t exists = H5Lexists(file, path.c_str(), H5P_DEFAULT);
  check_hdf5(exists);
  return exists > 0;
}

bool has_attribute(hid_t object, const char* name) {
  const htri_t exists = H5Aexists(object, name);
  check_hdf5(exists);
  return exists > 0;
}

void write_attribute(hid_t object, const char* name, std::uint64_t value) {
  write_scalar(object, name, H5T_NATIVE_UINT64, &value);
}

void write_attribute(hid_t object, const char* name, const std::string& text) {
  const char* characters = text.c_str();
  write_scalar(object, name, make_text_type(H5T_VARIABLE).get(), static_cast<const void*>(&characters));
}

std::uint64_t read_integer_attribute(hid_t object, const char* name) {
  std::uint64_t value = 0;
  read_scalar(object, name, H5T_NATIVE_UINT64, &value);
  return value;
}

std::string read_text_attribute(hid_t object, const char* name) {
  char* characters = nullptr;
  read_scalar(object, name, make_text_type(H5T_VARIABLE).get(), static_cast<void*>(&characters));
  std::string text = characters == nullptr ? "" : characters;
  H5free_memory(characters);
  return text;
}

}  // namespace driversweep::store
