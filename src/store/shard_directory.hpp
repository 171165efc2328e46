#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "store/run_description.hpp"
#include "store/shard.hpp"

// The shard directory of a results file contains the unmerged work: shards, and a description of each run that wrote
// any. Each file is written atomically and verified by checksum when read.
namespace driversweep::store {

inline constexpr std::string_view shard_extension = ".shard";
inline constexpr std::string_view description_extension = ".run";

[[nodiscard]] std::filesystem::path get_shard_directory(const std::filesystem::path& results_path);
/// Sorted by modification time, oldest first; empty if `directory` does not exist.
[[nodiscard]] std::vector<std::filesystem::path> list_files_by_extension(const std::filesystem::path& directory,
                                                                         std::string_view extension);

[[nodiscard]] std::uint64_t compute_checksum(std::string_view bytes);
[[nodiscard]] std::uint64_t compute_checksum(const RunDescription& run);

[[nodiscard]] std::filesystem::path get_description_path(const std::filesystem::path& directory,
                                                         std::uint64_t checksum);
/// Returns the description's checksum.
std::uint64_t write_description(const std::filesystem::path& directory, const RunDescription& run);
/// Returns nullopt if the file is corrupt.
[[nodiscard]] std::optional<RunDescription> read_description(const std::filesystem::path& path);

/// Moves the shard's results to a new file.
void write_shard(const std::filesystem::path& directory, Shard& shard);
/// Reads the shard without its result bytes. Returns nullopt if its index is corrupt.
[[nodiscard]] std::optional<Shard> read_shard(const std::filesystem::path& path);
/// Verifies the checksums of a saved shard and drops the corrupt attempts. Returns true if any was dropped.
bool drop_corrupt_attempts(Shard& shard);

[[nodiscard]] TaskResult unpack_result(std::string bytes);

}  // namespace driversweep::store
