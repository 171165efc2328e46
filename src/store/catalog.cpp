#include "store/catalog.hpp"

#include <fcntl.h>

#include <chrono>
#include <format>
#include <ranges>
#include <thread>

#include "core/format.hpp"
#include "driversweep/core/error.hpp"
#include "io/text/shell_quote.hpp"
#include "store/files.hpp"
#include "store/gene_map.hpp"
#include "store/integrity.hpp"
#include "store/merged_file.hpp"
#include "store/output_files.hpp"
#include "store/run_lock.hpp"
#include "store/shard_directory.hpp"

namespace driversweep::store {
namespace {

constexpr std::string_view output_conflict_hint = "choose another output, or discard it with run --overwrite";

std::string make_provenance_key(Randomization randomization) {
  return std::format("replicates.{}.drawn_by", get_name(randomization));
}

void require_compatible_run(const std::filesystem::path& results_path, const RunDescription& earlier_run,
                            const RunDescription& current_run) {
  const std::vector<std::string> mismatches = describe_differences(earlier_run, current_run);
  if (mismatches.empty()) return;
  std::string message = std::format(
      "this was made from other inputs or settings: {}. All its points would have to be computed again; "
      "{} to add to it, or else {}",
      join(mismatches, ", "),
      mismatches.front().ends_with(parsing_mismatch_message)
          ? "use driversweep " + earlier_run.attributes.program_version
          : "undo the change",
      output_conflict_hint);
  if (has_only_scoring_differences(earlier_run, current_run))
    message += std::format(
        ".\nTo score stored modules on the new inputs, with no new sweep:\n"
        "  driversweep export {} modules --where point=0 --format gmt > modules.gmt\n"
        "  driversweep evaluate modules.gmt SWEEP.toml",
        io::quote_shell_argument(results_path.string()));
  throw InputError{results_path.string(), 0, message};
}

/// Each run checks its own compatibility, but the results file may have been replaced since.
void require_compatible_history(const std::filesystem::path& results_path,
                                std::span<const RunDescription* const> runs) {
  for (std::size_t later_index = 0; later_index < runs.size(); ++later_index)
    for (const RunDescription* earlier_run : runs.subspan(later_index + 1))
      if (const auto mismatches = describe_differences(*earlier_run, *runs[later_index]); !mismatches.empty())
        throw InputError{results_path.string(), 0,
                         std::format("the directory {} holds work from other inputs or settings: {}; move or delete it",
                                     get_shard_directory(results_path).string(), join(mismatches, ", "))};
}

}  // namespace

struct Catalog::Storage {
  struct Source {
    Shard shard;  ///< Its index is cleared. Default-constructed for the results file.
    const RunDescription* run;
  };

  std::filesystem::path results_path;
  std::optional<MergedFile> merged_file;
  std::deque<RunDescription> descriptions;
  std::vector<const RunDescription*> runs;
  std::vector<Source> sources;  ///< The results file, if it exists, is at index 0.
  std::map<std::uint32_t, File> open_shards;
  std::map<std::pair<const RunDescription*, const GeneNames*>, GeneMap> gene_maps;

  std::string read_result_bytes(const TaskAttempt& attempt) {
    const Shard& shard = sources[attempt.source_index].shard;
    if (shard.path.empty()) return shard.result_bytes.substr(attempt.offset, attempt.size);
    // A merge reads a few shards per partition at a time; the usual descriptor limit is 1,024.
    constexpr std::size_t max_open_files = 512;
    if (open_shards.size() > max_open_files) open_shards.clear();
    const File& file = open_shards.try_emplace(attempt.source_index, shard.path, O_RDONLY).first->second;
    std::string bytes = file.read(shard.results_offset + attempt.offset, attempt.size);
    if (compute_checksum(bytes) != attempt.checksum)
      throw std::runtime_error{shard.path.string() + " is damaged; run the sweep again to recompute its tasks"};
    return bytes;
  }
};

Catalog::Catalog(const std::filesystem::path& results_path, const RunDescription* current_run, bool verify_checksums)
    : directory_{get_shard_directory(results_path)}, storage_{std::make_unique<Storage>()} {
  storage_->results_path = results_path;
  // List shards, then descriptions, then open the results file, so that a concurrently finishing run hides no task.
  const std::vector<std::filesystem::path> shard_paths = list_files_by_extension(directory_, shard_extension);
  unmerged_files_ = list_files_by_extension(directory_, description_extension);
  std::map<std::uint64_t, const RunDescription*> runs_by_checksum;
  for (const std::filesystem::path& path : unmerged_files_) {
    std::optional<RunDescription> run = read_description(path);
    if (!run) continue;
    const RunDescription& description = storage_->descriptions.emplace_back(std::move(*run));
    runs_by_checksum[compute_checksum(description)] = &description;
    storage_->runs.insert(storage_->runs.begin(), &description);
  }
  if (current_run != nullptr) storage_->runs.insert(storage_->runs.begin(), current_run);
  if (current_run != nullptr && !shard_paths.empty()) runs_by_checksum[compute_checksum(*current_run)] = current_run;

  if (std::filesystem::exists(results_path)) {
    try {
      storage_->merged_file.emplace(results_path);
    } catch (const DamagedResultsError&) {
      throw;
    } catch (const InputError& error) {
      if (current_run == nullptr) throw;
      throw InputError{std::format("{}; {}", error.what(), output_conflict_hint)};
    }
    translate_read_errors(results_path, [&] {
      storage_->runs.push_back(&storage_->descriptions.emplace_back(storage_->merged_file->read_run_description()));
      Shard merged_shard;
      merged_shard.index = storage_->merged_file->read_task_index();
      add_source(std::move(merged_shard), *storage_->runs.back());
    });
  }
  const std::span<const RunDescription* const> stored_runs = get_runs().subspan(current_run != nullptr ? 1 : 0);
  require_compatible_history(results_path, stored_runs);
  if (current_run != nullptr)
    for (const RunDescription* earlier_run : stored_runs)
      require_compatible_run(results_path, *earlier_run, *current_run);
  for (const std::filesystem::path& path : shard_paths) {
    unmerged_files_.push_back(path);
    std::optional<Shard> shard = read_shard(path);
    const auto run = shard ? runs_by_checksum.find(shard->run_checksum) : runs_by_checksum.end();
    if (run == runs_by_checksum.end() || (verify_checksums && drop_corrupt_attempts(*shard)))
      damaged_files_.push_back(path);
    if (run != runs_by_checksum.end()) add_source(std::move(*shard), *run->second);
  }
}

Catalog::~Catalog() = default;

std::span<const RunDescription* const> Catalog::get_runs() const { return storage_->runs; }

const MergedFile* Catalog::get_merged_file() const { return storage_->merged_file ? &*storage_->merged_file : nullptr; }

bool Catalog::is_running() const { return RunLock::is_locked(directory_, 0); }

std::size_t Catalog::get_active_rank_count() const {
  std::map<std::uint32_t, std::uint32_t> rank_count_by_partition;
  for (const auto& [shard, run] : storage_->sources) {
    if (shard.path.empty()) continue;
    // Unpartitioned and partitioned runs are mutually exclusive, so the later kind supersedes the earlier.
    if (shard.partition == 0 || rank_count_by_partition.contains(0)) rank_count_by_partition.clear();
    rank_count_by_partition[shard.partition] = shard.rank_count;
  }
  std::size_t total_rank_count = 0;
  for (const auto& [partition, rank_count] : rank_count_by_partition)
    total_rank_count += RunLock::is_locked(directory_, partition) ? rank_count : 0;
  return total_rank_count;
}

bool Catalog::has_eventless_replicates(Randomization randomization) const {
  const std::string key = make_provenance_key(randomization);
  const auto is_eventless = [&](const RunDescription* run) {
    return !run->study_tables.contains("study/events") || std::ranges::contains(run->conditions, key, &Condition::key);
  };
  return std::ranges::any_of(get_runs(), is_eventless) &&
         std::ranges::any_of(attempts_ | std::views::values, [&](const TaskAttempt& attempt) {
           return attempt.task.replicate.randomization == randomization &&
                  is_eventless(storage_->sources[attempt.source_index].run);
         });
}

std::vector<Condition> Catalog::list_provenance_conditions() const {
  std::vector<Condition> conditions;
  for (std::size_t index = 1; index < randomization_names.size(); ++index)
    if (const auto randomization = static_cast<Randomization>(index); has_eventless_replicates(randomization))
      conditions.push_back({make_provenance_key(randomization), make_provenance_key(randomization), "0.2.0"});
  return conditions;
}

void Catalog::add_source(Shard shard, const RunDescription& run) {
  const TaskIndex index = std::exchange(shard.index, {});
  std::vector<std::uint32_t> configuration_ids(index.configurations.size());
  for (std::size_t local_id = 0; local_id < configuration_ids.size(); ++local_id)
    configuration_ids[local_id] = configurations_.add(index.configurations[local_id]);
  std::vector<std::uint32_t> list_ids(index.point_lists.size());
  for (std::size_t local_id = 0; local_id < list_ids.size(); ++local_id)
    list_ids[local_id] = point_lists_.add(index.point_lists[local_id]);
  for (TaskAttempt attempt : index.attempts) {
    attempt.task.configuration_id = configuration_ids.at(attempt.task.configuration_id);
    attempt.point_list_id = list_ids.at(attempt.point_list_id);
    attempt.source_index = static_cast<std::uint32_t>(storage_->sources.size());
    grids_.emplace(attempt.task.configuration_id, attempt.point_list_id);
    attempts_.emplace(attempt.task, attempt);
    pending_tasks_.erase(attempt.task);
  }
  storage_->sources.push_back({std::move(shard), &run});
}

void Catalog::add_shard(Shard shard) { add_source(std::move(shard), *storage_->runs.front()); }

Catalog::MissingWork Catalog::register_task(const TaskName& task, std::uint32_t point_list_id) {
  const TaskKey key{task.replicate, configurations_.add(task.configuration), task.start_number};
  grids_.emplace(key.configuration_id, point_list_id);
  MissingWork missing_work = find_missing_work(key, point_list_id);
  if (missing_work.is_pending) pending_tasks_.insert(pending_tasks_.end(), key);
  return missing_work;
}

Catalog::MissingWork Catalog::find_missing_work(const TaskKey& task, std::uint32_t point_list_id) const {
  MissingWork missing_work;
  std::set<decltype(Settings::values)> solved_points;
  for (auto [iterator, end] = attempts_.equal_range(task); iterator != end; ++iterator) {
    const TaskAttempt& attempt = iterator->second;
    missing_work.has_failed = attempt.has_failed;
    if (!attempt.is_solved) continue;
    if (attempt.point_list_id == point_list_id) return {false, false, {}};
    for (const Settings& point : point_lists_[attempt.point_list_id].points) solved_points.insert(point.values);
  }
  if (solved_points.empty()) return missing_work;
  const std::vector<Settings>& points = point_lists_[point_list_id].points;
  for (std::uint32_t point_index = 0; point_index < points.size(); ++point_index)
    if (!solved_points.contains(points[point_index].values)) missing_work.point_indices.push_back(point_index);
  missing_work.is_pending = !missing_work.point_indices.empty();
  missing_work.has_failed = missing_work.has_failed && missing_work.is_pending;
  return missing_work;
}

std::optional<Tables> Catalog::load_start(const TaskName& task) {
  for (auto [iterator, end] =
           attempts_.equal_range({task.replicate, configurations_.add(task.configuration), task.start_number});
       iterator != end; ++iterator)
    if (iterator->second.is_solved) return load_result(iterator->second, storage_->runs.front()->genes).task_tables;
  return std::nullopt;
}

TaskResult Catalog::load_result(const TaskAttempt& attempt, const GeneNames& genes) {
  const bool is_merged = storage_->merged_file && attempt.source_index == 0;
  TaskResult result = is_merged
                          ? translate_read_errors(storage_->results_path,
                                                  [&] { return storage_->merged_file->load_result(attempt.offset); })
                          : unpack_result(storage_->read_result_bytes(attempt));
  const RunDescription* run = storage_->sources[attempt.source_index].run;
  const GeneMap& gene_map = storage_->gene_maps.try_emplace({run, &genes}, run->genes, genes).first->second;
  gene_map.apply(result.point_tables);
  gene_map.apply(result.task_tables);
  return result;
}

std::filesystem::path resolve_output_path(const std::filesystem::path& path) {
  std::filesystem::path output = path.empty() ? path : resolve_symbolic_links(path);
  if (!output.has_filename() || (exists(output) && !is_regular_file(output)))
    throw InputError{"the output " + io::quote_shell_argument(path.string()) +
                     " is not a file; give a name such as results.h5"};
  if (!is_directory(output.parent_path()))
    throw InputError{path.string(), 0, "there is no directory " + output.parent_path().string() + "; create it first"};
  return output;
}

std::filesystem::path find_results_path(const std::filesystem::path& path) {
  std::filesystem::path results_path = resolve_symbolic_links(path);
  const std::filesystem::path directory = get_shard_directory(results_path);
  bool has_saved_data = false;
  retry_on_missing_file([&] {
    has_saved_data =
        !list_files_by_extension(directory, description_extension).empty() || std::filesystem::exists(results_path);
  });
  if (has_saved_data) return results_path;
  throw InputError{path.string(), 0,
                   RunLock::is_locked(directory, 0)
                       ? "a run has just started on this file and has saved nothing yet; try again in a moment"
                       : "no such results file, and no run has saved any work for it; check the name"};
}

void retry_on_missing_file(const std::function<void()>& read) {
  try {
    read();
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) throw;
    // Wait for the removal of up to a few thousand shards.
    std::this_thread::sleep_for(std::chrono::seconds{1});
    read();
  }
}

}  // namespace driversweep::store
