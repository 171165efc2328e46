#include "store/results_file.hpp"

#include <fcntl.h>

#include <format>
#include <functional>
#include <optional>

#include "store/catalog.hpp"
#include "store/files.hpp"
#include "store/integrity.hpp"
#include "store/merged_file.hpp"
#include "store/merger.hpp"
#include "store/shard_directory.hpp"

namespace driversweep::store {

struct ResultsFile::State {
  std::filesystem::path results_path;
  std::optional<MergedFile> file;
  RunAttributes attributes;
  std::string partial_warning;
  std::optional<GeneNames> genes;
  std::optional<Study> study;

  /// Returns `read_file(*file)`. Throws DamagedResultsError if it fails.
  auto read(auto read_file) {
    return translate_read_errors(results_path, [&] { return std::invoke(read_file, *file); });
  }

  void merge_shards(const std::filesystem::path& path, std::span<const Method> methods,
                    const TableDeriver& derive_tables);
};

void ResultsFile::State::merge_shards(const std::filesystem::path& path, std::span<const Method> methods,
                                      const TableDeriver& derive_tables) {
  Catalog catalog{path, nullptr, true};
  if (catalog.get_runs().empty()) return;
  const TemporaryFile temporary_file{std::filesystem::temp_directory_path()};
  // Mode 0600, because the file contains patient-level data.
  const File private_file{temporary_file.get_path(), O_WRONLY | O_CREAT | O_EXCL, 0600};
  Merger merger{catalog, methods, nullptr, temporary_file.get_path()};
  merger.write_remaining();
  merger.append_derived_tables(derive_tables);
  merger.close();
  file.emplace(temporary_file.get_path());
  temporary_file.unlink();
  partial_warning = std::format("These results are partial: the sweep {}, and they hold the {} tasks saved so far.",
                                catalog.is_running() ? "is still running" : "was stopped",
                                file->get_tables().get_row_count("tasks") - file->read_failed_task_count());
}

ResultsFile::ResultsFile(const std::filesystem::path& path, std::span<const Method> methods,
                         const TableDeriver& derive_tables)
    : state_{std::make_unique<State>()} {
  const std::filesystem::path results_path = find_results_path(path);
  state_->results_path = results_path;
  retry_on_missing_file([&] {
    if (!list_files_by_extension(get_shard_directory(results_path), description_extension).empty())
      state_->merge_shards(results_path, methods, derive_tables);
  });
  if (!state_->file) state_->file.emplace(results_path);
  state_->attributes = state_->read(&MergedFile::read_attributes);
  if (const std::uint64_t failed_count = state_->read(&MergedFile::read_failed_task_count);
      failed_count > 0 && state_->partial_warning.empty())
    state_->partial_warning =
        std::format("These results are partial: {} of their tasks failed, and the table tasks says why.", failed_count);
}

ResultsFile::ResultsFile(ResultsFile&&) noexcept = default;
ResultsFile& ResultsFile::operator=(ResultsFile&&) noexcept = default;
ResultsFile::~ResultsFile() = default;

const RunAttributes& ResultsFile::get_attributes() const { return state_->attributes; }

const std::string& ResultsFile::get_partial_warning() const { return state_->partial_warning; }

const GeneNames& ResultsFile::get_genes() const {
  if (!state_->genes) state_->genes = state_->read(&MergedFile::read_genes);
  return *state_->genes;
}

const Study& ResultsFile::get_study() const {
  if (!state_->study)
    state_->study = state_->read([](const MergedFile& file) { return restore_study(file.read_run_description()); });
  return *state_->study;
}

TaskIndex ResultsFile::read_task_index() const { return state_->read(&MergedFile::read_task_index); }

std::vector<std::string> ResultsFile::get_study_table_names() const {
  return state_->read([](const MergedFile& file) { return file.get_tables().list_group_tables("study"); });
}

std::vector<std::string> ResultsFile::get_table_names() const {
  return state_->read([](const MergedFile& file) { return file.get_tables().get_table_names(); });
}

std::size_t ResultsFile::get_row_count(std::string_view table) const {
  return state_->read([&](const MergedFile& file) { return file.get_tables().get_row_count(table); });
}

Table ResultsFile::read_rows(std::string_view table, std::size_t first_row, std::size_t count,
                             std::span<const std::string> columns) const {
  return state_->read(
      [&](const MergedFile& file) { return file.get_tables().read_rows(table, first_row, count, columns); });
}

}  // namespace driversweep::store
