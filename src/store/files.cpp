#include "store/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <random>

namespace driversweep::store {

bool is_disk_full_error(std::error_code error) {
  return error == std::errc::no_space_on_device || error == std::errc::file_too_large ||
         error == std::error_code{EDQUOT, std::generic_category()};
}

File::File(std::filesystem::path path, int flags, unsigned mode)
    : path_{std::move(path)}, descriptor_{::open(path_.c_str(), flags | O_CLOEXEC, mode)} {
  if (descriptor_ < 0) throw_system_error();
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::throw_system_error() const {
  const std::error_code error_code{errno, std::generic_category()};
  throw std::system_error{error_code, path_.string()};
}

std::uint64_t File::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) throw_system_error();
  return static_cast<std::uint64_t>(status.st_size);
}

std::string File::read(std::uint64_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  std::size_t total_read_count = 0;
  while (total_read_count < count) {
    const ssize_t read_count = ::pread(descriptor_, &bytes[total_read_count], count - total_read_count,
                                       static_cast<off_t>(offset + total_read_count));
    if (read_count < 0) throw_system_error();
    if (read_count == 0) break;
    total_read_count += static_cast<std::size_t>(read_count);
  }
  bytes.resize(total_read_count);
  return bytes;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written_count = ::write(descriptor_, bytes.data(), bytes.size());
    if (written_count < 0) throw_system_error();
    bytes.remove_prefix(static_cast<std::size_t>(written_count));
  }
}

void File::sync() {
  // EINVAL: the file system does not support fsync on this file type, such as a directory.
  if (::fsync(descriptor_) != 0 && errno != EINVAL) throw_system_error();
}

std::string generate_unique_name() {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  return std::to_string(now.count()) + "-" + std::to_string(std::random_device{}());
}

TemporaryFile::TemporaryFile(const std::filesystem::path& directory)
    : path_{directory / generate_unique_name().append(extension)} {}

TemporaryFile::~TemporaryFile() {
  truncate();
  unlink();
}

void TemporaryFile::truncate() const {
  std::error_code ignored_error;
  std::filesystem::resize_file(path_, 0, ignored_error);
}

void TemporaryFile::unlink() const {
  std::error_code ignored_error;
  std::filesystem::remove(path_, ignored_error);
}

void TemporaryFile::publish(const std::filesystem::path& target) const {
  File{path_, O_RDONLY}.sync();
  std::filesystem::rename(path_, target);
  File{target.parent_path(), O_RDONLY | O_DIRECTORY}.sync();
}

}  // namespace driversweep::store
