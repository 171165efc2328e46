#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "store/files.hpp"

namespace driversweep::store {

/// Inter-process lock on a results file, which the partitions of one sweep can share. The kernel releases it on process
/// exit. Byte I of the lock file locks partition I, and an unpartitioned run locks all of them; byte 0 is a mutex that
/// serializes lock acquisition and upgrade. On a file system without locks, every request succeeds.
class RunLock {
 public:
  /// Creates `directory` if necessary. `partition` is 1-based, or 0 for an unpartitioned run. Throws InputError if
  /// another run holds the lock.
  RunLock(std::filesystem::path directory, std::uint32_t partition);
  RunLock(RunLock&&) = delete;
  /// If the lock is exclusive, removes the lock file, and the directory if it is then empty.
  ~RunLock();

  /// Releases this partition and locks all partitions if no other is running. Partitions that start later block.
  [[nodiscard]] bool try_lock_exclusive();

  /// True if a run has locked `partition`; for 0, any partition.
  [[nodiscard]] static bool is_locked(const std::filesystem::path& directory, std::uint32_t partition);

 private:
  [[nodiscard]] bool try_lock_partition(std::uint32_t partition);

  std::filesystem::path directory_;
  std::optional<File> file_;
  bool is_exclusive_;
};

}  // namespace driversweep::store
