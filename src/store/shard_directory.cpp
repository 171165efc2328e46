#include "store/shard_directory.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <algorithm>

#include "store/bytes.hpp"
#include "store/files.hpp"

namespace driversweep::store {
namespace {

/// Seed of every checksum. Increment it on any change to the serialized format: older files then fail verification.
constexpr std::uint64_t shard_format_version = 1;

/// File layout: header size, header checksum, header, payload.
constexpr std::size_t prefix_size = 2 * sizeof(std::uint64_t);

void write_checksummed_file(const std::filesystem::path& path, std::string_view header, std::string_view payload) {
  const TemporaryFile temporary_file{path.parent_path()};
  File file{temporary_file.get_path(), O_WRONLY | O_CREAT | O_EXCL};
  file.write(to_bytes(std::uint64_t{header.size()}, compute_checksum(header)));
  file.write(header);
  file.write(payload);
  file.sync();
  temporary_file.publish(path);
}

std::optional<std::string> read_shard_header(const std::filesystem::path& path) {
  const File file{path, O_RDONLY};
  if (file.size() < prefix_size) return std::nullopt;
  std::uint64_t header_size = 0;
  std::uint64_t expected_checksum = 0;
  from_bytes(file.read(0, prefix_size), header_size, expected_checksum);
  std::string header = file.read(prefix_size, std::min(header_size, file.size()));
  if (compute_checksum(header) != expected_checksum) return std::nullopt;
  return header;
}

}  // namespace

PackedResult pack_result(const TaskResult& result) { return {to_bytes(result), result.error, result.seconds}; }

TaskResult unpack_result(std::string bytes) {
  TaskResult result;
  from_bytes(std::move(bytes), result);
  return result;
}

void Shard::add_result(const TaskName& task, const PointList& points, const PackedResult& result) {
  index.attempts.push_back({.task = {task.replicate, index.configurations.add(task.configuration), task.start_number},
                            .point_list_id = index.point_lists.add(points),
                            .is_solved = result.error.empty(),
                            .has_failed = !result.error.empty(),
                            .seconds = static_cast<float>(result.seconds),
                            .offset = result_bytes.size(),
                            .size = result.bytes.size(),
                            .checksum = compute_checksum(result.bytes)});
  result_bytes += result.bytes;
}

std::filesystem::path get_shard_directory(const std::filesystem::path& results_path) {
  return results_path.string() + ".shards";
}

std::vector<std::filesystem::path> list_files_by_extension(const std::filesystem::path& directory,
                                                           std::string_view extension) {
  if (!std::filesystem::is_directory(directory)) return {};
  std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> timestamped_paths;
  for (const auto& entry : std::filesystem::directory_iterator{directory})
    if (entry.path().extension() == extension) timestamped_paths.emplace_back(entry.last_write_time(), entry.path());
  std::ranges::sort(timestamped_paths);
  std::vector<std::filesystem::path> paths;
  paths.reserve(timestamped_paths.size());
  for (auto& [time, path] : timestamped_paths) paths.push_back(std::move(path));
  return paths;
}

std::uint64_t compute_checksum(std::string_view bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), shard_format_version);
}

std::uint64_t compute_checksum(const RunDescription& run) { return compute_checksum(to_bytes(run)); }

std::filesystem::path get_description_path(const std::filesystem::path& directory, std::uint64_t checksum) {
  return directory / std::to_string(checksum).append(description_extension);
}

std::uint64_t write_description(const std::filesystem::path& directory, const RunDescription& run) {
  const std::string header = to_bytes(run);
  const std::uint64_t id = compute_checksum(header);
  write_checksummed_file(get_description_path(directory, id), header, {});
  return id;
}

std::optional<RunDescription> read_description(const std::filesystem::path& path) {
  std::optional<std::string> header = read_shard_header(path);
  if (!header) return std::nullopt;
  RunDescription run;
  from_bytes(std::move(*header), run);
  return run;
}

void write_shard(const std::filesystem::path& directory, Shard& shard) {
  const std::string header = to_bytes(shard);
  const std::filesystem::path path = directory / generate_unique_name().append(shard_extension);
  write_checksummed_file(path, header, shard.result_bytes);
  shard.path = path;
  shard.results_offset = prefix_size + header.size();
  std::string{}.swap(shard.result_bytes);
}

std::optional<Shard> read_shard(const std::filesystem::path& path) {
  std::optional<std::string> header = read_shard_header(path);
  if (!header) return std::nullopt;
  Shard shard;
  shard.path = path;
  shard.results_offset = prefix_size + header->size();
  from_bytes(std::move(*header), shard);
  return shard;
}

bool drop_corrupt_attempts(Shard& shard) {
  const File file{shard.path, O_RDONLY};
  const auto is_corrupt = [&](const TaskAttempt& attempt) {
    return compute_checksum(file.read(shard.results_offset + attempt.offset, attempt.size)) != attempt.checksum;
  };
  return std::erase_if(shard.index.attempts, is_corrupt) > 0;
}

}  // namespace driversweep::store
