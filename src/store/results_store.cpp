#include "store/results_store.hpp"

#include <algorithm>
#include <format>
#include <optional>

#include "driversweep/core/error.hpp"
#include "store/files.hpp"
#include "store/merged_file.hpp"
#include "store/merger.hpp"
#include "store/run_lock.hpp"
#include "store/shard_directory.hpp"
#include "store/start_hdf5.hpp"

namespace driversweep::store {
namespace {

namespace fs = std::filesystem;

RunLock lock_output(const fs::path& path, std::uint32_t partition) {
  try {
    return RunLock{get_shard_directory(path), partition};
  } catch (const std::system_error& error) {
    if (is_disk_full_error(error.code())) throw;
    throw InputError{path.string(), 0,
                     "cannot write beside this file (" + error.code().message() + "); choose another output"};
  }
}

/// Changes whenever the file is replaced.
fs::file_time_type get_modification_time(const fs::path& path) {
  std::error_code ignored_error;
  return fs::last_write_time(path, ignored_error);
}

/// True if the table `group_tests` of `stored_run` may be stale although the sweep is the same.
bool has_new_group_input(const RunDescription& stored_run, const RunDescription& run) {
  if (!run.study_tables.contains("study/groups")) return false;
  const auto get_flags = [](const RunDescription& description) {
    return description.study_tables.at("study/groups").get_integers("compared");
  };
  return has_new_groups(stored_run, run) || !std::ranges::equal(get_flags(stored_run), get_flags(run));
}

/// Calls `write` and rethrows missing-file and disk-full errors with recovery instructions.
void translate_write_errors(const fs::path& path, auto write) {
  try {
    write();
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory)
      throw std::runtime_error{std::format(
          "a file was removed during this run, perhaps by another on the same results ({}); run the same command again",
          error.what())};
    if (!is_disk_full_error(error.code())) throw;
    throw std::runtime_error{
        std::format("cannot write {}: the disk is full ({}); saved tasks are kept, so free disk space and run the same "
                    "command again",
                    path.string(), error.code().message())};
  }
}

}  // namespace

struct ResultsStore::State {
  fs::path path;
  fs::path directory;
  RunDescription run;
  const Study* study;
  std::span<const Method> methods;
  std::uint32_t partition;
  RunLock lock;
  TemporaryFile temporary_file;

  fs::file_time_type modification_time;
  std::optional<Catalog> catalog;
  std::optional<Merger> merger;
  std::optional<std::uint64_t> run_id;  ///< Set once the description has been saved.
  std::vector<fs::path> saved_paths;

  State(const fs::path& output, RunDescription description, const Study& input_study,
        std::span<const Method> method_list, std::uint32_t partition_number)
      : path{output},
        directory{get_shard_directory(output)},
        run{std::move(description)},
        study{&input_study},
        methods{method_list},
        partition{partition_number},
        lock{lock_output(output, partition_number)},
        temporary_file{directory} {}

  void remove_files(std::string_view extension) const {
    for (const fs::path& file : list_files_by_extension(directory, extension)) fs::remove(file);
  }

  void read_catalog() {
    modification_time = get_modification_time(path);
    catalog.emplace(path, &run, true);
  }

  void run_merge_step(auto merge_step) {
    try {
      translate_write_errors(path, [&] {
        merge_step(merger ? *merger : merger.emplace(*catalog, methods, study, temporary_file.get_path()));
      });
    } catch (...) {
      // Release the disk space for the unsaved tasks.
      merger.reset();
      temporary_file.truncate();
      throw;
    }
  }
};

ResultsStore::ResultsStore(const fs::path& path, RunDescription run, const Study& study,
                           std::span<const Method> methods, const StoreOptions& options) {
  start_hdf5();
  const fs::path output = resolve_output_path(path);
  translate_write_errors(
      output, [&] { state_ = std::make_unique<State>(output, std::move(run), study, methods, options.partition); });
  if (options.partition == 0) state_->remove_files(TemporaryFile::extension);
  if (options.should_overwrite) {
    state_->remove_files(description_extension);
    state_->remove_files(shard_extension);
    fs::remove(output);
  }
  state_->read_catalog();
}

ResultsStore::~ResultsStore() = default;

Catalog& ResultsStore::get_catalog() { return *state_->catalog; }

void ResultsStore::save_shard(Shard& shard) {
  translate_write_errors(state_->directory, [&] {
    // On a file system without locks, a finished run may have removed the directory and the description.
    if (!state_->run_id || !fs::exists(get_description_path(state_->directory, *state_->run_id))) {
      fs::create_directory(state_->directory);
      state_->run_id = write_description(state_->directory, state_->run);
      state_->saved_paths.push_back(get_description_path(state_->directory, *state_->run_id));
    }
    if (shard.index.attempts.empty()) return;
    shard.run_checksum = *state_->run_id;
    shard.partition = state_->partition;
    write_shard(state_->directory, shard);
    state_->saved_paths.push_back(shard.path);
  });
}

bool ResultsStore::try_acquire_exclusive() {
  if (!state_->lock.try_lock_exclusive()) return false;
  translate_write_errors(state_->path, [&] { state_->read_catalog(); });
  return true;
}

bool ResultsStore::is_up_to_date() const {
  const Catalog& catalog = *state_->catalog;
  return catalog.get_merged_file() != nullptr && catalog.get_merged_file()->has_checksum() &&
         catalog.get_unmerged_files().empty() &&
         catalog.get_attempts().size() == catalog.get_merged_file()->get_tables().get_row_count("tasks") &&
         catalog.get_merged_file()->read_attributes().sweep == state_->run.attributes.sweep &&
         !has_new_group_input(*catalog.get_runs().back(), state_->run);
}

void ResultsStore::merge_ready_tasks() {
  state_->run_merge_step([](Merger& merger) { merger.write_ready_tasks(); });
}

void ResultsStore::merge(const TableDeriver& derive_tables) {
  // Deferred until now: without locks, try_acquire_exclusive() succeeds while other partitions still write shards.
  if (state_->partition > 0) state_->remove_files(TemporaryFile::extension);
  state_->run_merge_step([&](Merger& merger) {
    merger.write_remaining();
    merger.append_derived_tables(derive_tables);
    merger.close();
    // On a file system without locks, this prevents overwriting another run's merged results.
    if (get_modification_time(state_->path) != state_->modification_time)
      throw std::runtime_error{state_->path.string() + " changed during this run; run the same command again"};
    if (fs::exists(state_->path))
      fs::permissions(state_->temporary_file.get_path(), fs::status(state_->path).permissions());
    state_->temporary_file.publish(state_->path);
  });
}

void ResultsStore::discard_merge() const { state_->temporary_file.unlink(); }

void ResultsStore::remove_shards() {
  for (const fs::path& file : state_->catalog->get_unmerged_files()) fs::remove(file);
  for (const fs::path& file : state_->saved_paths) fs::remove(file);
}

}  // namespace driversweep::store
