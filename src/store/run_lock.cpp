#include "store/run_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "driversweep/core/error.hpp"

namespace driversweep::store {
namespace {

constexpr const char* lock_name = "lock";

/// The byte range of `partition`, or of all partitions for 0.
struct flock make_lock_range(int type, std::uint32_t partition) {
  struct flock lock_range{};
  lock_range.l_type = static_cast<short>(type);
  lock_range.l_whence = SEEK_SET;
  lock_range.l_start = partition == 0 ? 1 : partition;
  lock_range.l_len = partition == 0 ? 0 : 1;
  return lock_range;
}

/// Returns false only if another process has locked a byte in the range.
bool set_partition_lock(const File& file, int type, std::uint32_t partition) {
  struct flock lock_range = make_lock_range(type, partition);
  return ::fcntl(file.get_descriptor(), F_OFD_SETLK, &lock_range) == 0 || (errno != EAGAIN && errno != EACCES);
}

void set_mutex_lock(const File& file, int type) {
  struct flock mutex_range = make_lock_range(type, 1);
  mutex_range.l_start = 0;
  ::fcntl(file.get_descriptor(), F_OFD_SETLKW, &mutex_range);
}

bool is_same_file(const File& file, const std::filesystem::path& path) {
  struct stat descriptor_status{};
  struct stat path_status{};
  return ::fstat(file.get_descriptor(), &descriptor_status) == 0 && ::stat(path.c_str(), &path_status) == 0 &&
         descriptor_status.st_ino == path_status.st_ino;
}

}  // namespace

RunLock::RunLock(std::filesystem::path directory, std::uint32_t partition)
    : directory_{std::move(directory)}, is_exclusive_{partition == 0} {
  // Retry, because the ranks of a killed job may not have exited yet.
  constexpr int max_attempts = 40;
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    if (try_lock_partition(partition)) return;
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
  }
  throw InputError{(directory_.parent_path() / directory_.stem()).string(), 0,
                   "another run is working on these results; wait for it to end, or choose another output"};
}

bool RunLock::try_lock_partition(std::uint32_t partition) {
  // A finishing run may remove the directory between any two of these steps.
  std::filesystem::create_directory(directory_);
  try {
    file_.emplace(directory_ / lock_name, O_RDWR | O_CREAT);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return false;
    throw;
  }
  set_mutex_lock(*file_, F_WRLCK);
  const bool is_acquired =
      set_partition_lock(*file_, F_WRLCK, partition) && is_same_file(*file_, directory_ / lock_name);
  set_mutex_lock(*file_, F_UNLCK);
  return is_acquired;
}

RunLock::~RunLock() {
  if (!is_exclusive_) return;
  std::error_code ignored_error;
  std::filesystem::remove(directory_ / lock_name, ignored_error);
  // NFS keeps a directory entry for a removed file until it is closed.
  file_.reset();
  std::filesystem::remove(directory_, ignored_error);
}

bool RunLock::try_lock_exclusive() {
  set_mutex_lock(*file_, F_WRLCK);
  set_partition_lock(*file_, F_UNLCK, 0);
  is_exclusive_ = set_partition_lock(*file_, F_WRLCK, 0);
  if (!is_exclusive_) set_mutex_lock(*file_, F_UNLCK);
  return is_exclusive_;
}

bool RunLock::is_locked(const std::filesystem::path& directory, std::uint32_t partition) {
  if (!std::filesystem::exists(directory / lock_name)) return false;
  const File file{directory / lock_name, O_RDONLY};
  struct flock lock_range = make_lock_range(F_RDLCK, partition);
  return ::fcntl(file.get_descriptor(), F_OFD_GETLK, &lock_range) == 0 && lock_range.l_type != F_UNLCK;
}

}  // namespace driversweep::store
