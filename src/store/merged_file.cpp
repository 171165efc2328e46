#include "store/merged_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <ranges>

#include "driversweep/core/error.hpp"
#include "driversweep/core/schema.hpp"
#include "store/files.hpp"
#include "store/integrity.hpp"
#include "store/layout.hpp"
#include "store/results_file.hpp"
#include "store/study_tables.hpp"

namespace driversweep::store {
namespace {

constexpr std::string_view format_name = "driversweep";

void require_supported_version(const std::filesystem::path& path, hid_t file) {
  const std::uint64_t version = read_integer_attribute(file, "format_version");
  if (version > results_format_version)
    throw InputError{
        path.string(), 0,
        std::format(
            "these results are in format version {}, and this program reads up to version {}; use a newer driversweep",
            version, results_format_version)};
}

Hdf5Id open_results(const std::filesystem::path& path) {
  try {
    const File readable_file{path, O_RDONLY | O_NONBLOCK};  // Throws with the errno message if the file is unreadable.
    if (!std::filesystem::is_regular_file(path)) throw std::runtime_error{"it is not a file"};
    const ChecksumStatus checksum_status = verify_checksum(path);
    if (checksum_status == ChecksumStatus::unknown_file) throw std::runtime_error{"it has an unknown signature"};
    if (checksum_status == ChecksumStatus::mismatch) {
      // A newer format may define its checksum differently. HDF5 verifies the metadata that holds the version.
      translate_read_errors(path, [&] { require_supported_version(path, open_hdf5_file(path).get()); });
      throw DamagedResultsError{path, "its checksum does not match"};
    }
    if (checksum_status == ChecksumStatus::absent && has_corrupt_global_heap(path))
      throw DamagedResultsError{path, "its attributes cannot be decoded"};
    Hdf5Id file = open_hdf5_file(path);
    if (!has_attribute(file.get(), "format") || read_text_attribute(file.get(), "format") != format_name)
      throw std::runtime_error{"another program wrote it"};
    require_supported_version(path, file.get());
    return file;
  } catch (const InputError&) {
    throw;
  } catch (const std::system_error& error) {
    throw InputError{error.what()};
  } catch (const std::runtime_error&) {
    throw InputError{
        path.string(), 0,
        "this is not a results file of driversweep, or it is damaged; check the name, or restore the file from a copy"};
  }
}

std::size_t to_unsigned_index(std::int64_t cell) { return static_cast<std::size_t>(cell); }

std::map<std::int64_t, PointList> read_settings(const Hdf5Tables& reader) {
  std::map<std::int64_t, PointList> lists;
  const Table table = reader.read_table(layout::settings);
  for (std::size_t row = 0; row < table.get_row_count(); ++row) {
    std::vector<Settings>& points = lists[table.get_integers("list")[row]].points;
    if (to_unsigned_index(table.get_integers("item")[row]) == points.size()) points.emplace_back();
    const std::string& name = table.get_texts("name")[row];
    if (name.empty()) continue;
    Value& value = points.at(points.size() - 1).values[name];
    if (const std::int64_t integer_value = table.get_integers("integer")[row]; integer_value != missing_integer)
      value = integer_value;
    else if (const double real_value = table.get_reals("real")[row]; !std::isnan(real_value))
      value = real_value;
    else
      value = table.get_texts("text")[row];
  }
  return lists;
}

TaskName read_task_name(const Table& tasks, std::size_t row, const Settings& settings) {
  const double min_confidence = tasks.get_cells(schema::min_confidence)[row];
  return {{tasks.get_cells(schema::method)[row], tasks.get_cells(schema::cohort)[row],
           tasks.get_cells(schema::network)[row],
           std::isnan(min_confidence) ? std::nullopt : std::optional{min_confidence}, settings},
          {parse_randomization(tasks.get_cells(schema::randomization)[row]),
           static_cast<std::uint32_t>(tasks.get_cells(schema::replicate)[row])},
          static_cast<std::uint32_t>(std::max<std::int64_t>(tasks.get_integers("start")[row], 0))};
}

}  // namespace

MergedFile::MergedFile(const std::filesystem::path& path) : file_{open_results(path)}, reader_{file_.get()} {}

bool MergedFile::has_checksum() const {
  hsize_t user_block_size = 0;
  check_hdf5(H5Pget_userblock(Hdf5Id{H5Fget_create_plist(file_.get())}.get(), &user_block_size));
  return user_block_size > 0;
}

RunAttributes MergedFile::read_attributes() const {
  return {read_text_attribute(file_.get(), "program_version"), read_text_attribute(file_.get(), "sweep"),
          read_integer_attribute(file_.get(), "seed"), read_integer_attribute(file_.get(), "tasks")};
}

std::uint64_t MergedFile::read_failed_task_count() const { return read_integer_attribute(file_.get(), "failed_tasks"); }

GeneNames MergedFile::read_genes() const {
  const Table names = reader_.read_table(layout::names);
  // Gene ids index this list, and GeneNames would reorder or shorten a damaged one.
  if (std::ranges::adjacent_find(names.get_texts("genes"), std::greater_equal{}) != names.get_texts("genes").end())
    throw std::runtime_error{"the gene names are not sorted"};
  return GeneNames{{names.get_texts("genes").begin(), names.get_texts("genes").end()}};
}

RunDescription MergedFile::read_run_description() const {
  RunDescription run{read_attributes(), {}, read_genes(), {}};
  const Table table = reader_.read_table(layout::conditions);
  for (std::size_t row = 0; row < table.get_row_count(); ++row)
    run.conditions.push_back(
        {table.get_texts("scope")[row], table.get_texts("key")[row], table.get_texts("value")[row]});
  for (const std::string& path : reader_.list_group_tables("study")) run.study_tables[path] = reader_.read_table(path);
  // Damage that no checksum has excluded must fail here, where the caller can name the file.
  if (!has_checksum()) (void)restore_study(run);
  return run;
}

void write_description(hid_t file, TableWriter& writer, const RunDescription& run, std::uint64_t failed_task_count) {
  write_attribute(file, "format", std::string{format_name});
  write_attribute(file, "format_version", static_cast<std::uint64_t>(results_format_version));
  write_attribute(file, "program_version", run.attributes.program_version);
  write_attribute(file, "sweep", run.attributes.sweep);
  write_attribute(file, "seed", run.attributes.seed);
  write_attribute(file, "tasks", run.attributes.task_count);
  write_attribute(file, "failed_tasks", failed_task_count);
  std::string digests;
  if (const auto inputs = run.study_tables.find("study/inputs"); inputs != run.study_tables.end())
    for (std::size_t row = 0; row < inputs->second.get_row_count(); ++row)
      digests += inputs->second.get_texts("sha256")[row] + "  " + inputs->second.get_texts("path")[row] + "\n";
  write_attribute(file, "sha256", digests);

  Table conditions;
  for (const Condition& condition : run.conditions)
    conditions.add_row({{"scope", condition.scope}, {"key", condition.key}, {"value", condition.value}});
  writer.append(layout::conditions, conditions);
  writer.append(layout::names, Table{{{"genes", std::vector(run.genes.get_all().begin(), run.genes.get_all().end())}}});
  const auto append_table = [&](const std::string& path, const Table& table) { writer.append(path, table); };
  for (const auto& [path, table] : run.study_tables) append_table(path, table);
  if (run.study != nullptr) for_each_bulk_block(*run.study, append_table);
}

void write_settings(TableWriter& writer, const Dictionary<PointList>& lists) {
  Table table;
  for (std::size_t list_id = 0; list_id < lists.size(); ++list_id)
    for (std::size_t item_index = 0; item_index < lists[list_id].points.size(); ++item_index) {
      const auto add_setting_row = [&](const std::string& name, const Value& value) {
        const auto* integer_value = std::get_if<std::int64_t>(&value);
        const auto* real_value = std::get_if<double>(&value);
        const auto* text_value = std::get_if<std::string>(&value);
        table.add_row({{"list", to_integer(list_id)},
                       {"item", to_integer(item_index)},
                       {"name", name},
                       {"integer", integer_value != nullptr ? *integer_value : missing_integer},
                       {"real", real_value != nullptr ? *real_value : missing_real},
                       {"text", text_value != nullptr ? *text_value : std::string{}}});
      };
      const Settings& settings = lists[list_id].points[item_index];
      if (settings.values.empty()) add_setting_row("", missing_integer);
      for (const auto& [name, value] : settings.values) add_setting_row(name, value);
    }
  writer.append(layout::settings, table);
}

TaskIndex MergedFile::read_task_index() {
  std::map<std::int64_t, PointList> lists = read_settings(reader_);
  std::map<std::int64_t, std::uint32_t> list_ids;
  TaskIndex index;
  first_point_indices_.assign(1, 0);
  reader_.for_each_block(layout::tasks, {}, [&](const Table& tasks) {
    const Table list_id_table =
        reader_.read_rows(layout::task_settings, index.attempts.size(), tasks.get_row_count(), {});
    for (std::size_t row = 0; row < tasks.get_row_count(); ++row) {
      const TaskName task = read_task_name(tasks, row, lists[list_id_table.get_integers("settings")[row]].points.at(0));
      const std::int64_t list_id = list_id_table.get_integers("points")[row];
      if (!list_ids.contains(list_id)) list_ids[list_id] = index.point_lists.add(lists[list_id]);
      const bool has_failed = !tasks.get_texts("error")[row].empty();
      index.attempts.push_back(
          {.task = {task.replicate, index.configurations.add(task.configuration), task.start_number},
           .point_list_id = list_ids[list_id],
           .is_solved = !has_failed || !lists[list_id].points.empty(),
           .has_failed = has_failed,
           .seconds = static_cast<float>(tasks.get_reals("seconds")[row]),
           .offset = index.attempts.size()});
      first_point_indices_.push_back(first_point_indices_.back() + lists[list_id].points.size());
    }
  });
  return index;
}

std::vector<std::string> MergedFile::list_task_output_tables() const {
  const Table path_table = reader_.read_table(layout::task_output_tables);
  if (path_table.get_row_count() == 0) return {};
  return path_table.get_texts("table") | std::ranges::to<std::vector>();
}

void MergedFile::build_row_index(const std::string& path) {
  TaskRowIndex& row_index = row_indices_[path];
  row_index.columns = reader_.get_column_names(path);
  row_index.key_column = std::ranges::find(row_index.columns, "point") != row_index.columns.end() ? "point" : "task";
  // Skip the coordinates, which the merge regenerates, except the method-selected values in /points.
  row_index.columns.erase(
      row_index.columns.begin(),
      std::ranges::find(row_index.columns, path == layout::points ? "replicate" : row_index.key_column));
  std::erase(row_index.columns, "observed_point");
  std::size_t row = 0;
  std::size_t task_index = 0;
  reader_.for_each_block(path, std::array{row_index.key_column}, [&](const Table& block) {
    for (const std::int64_t key : block.get_integers(row_index.key_column)) {
      if (row_index.key_column == "task") task_index = std::min(to_unsigned_index(key), first_point_indices_.size());
      while (row_index.key_column == "point" && first_point_indices_.at(task_index + 1) <= to_unsigned_index(key))
        ++task_index;
      row_index.first_rows.resize(task_index + 1, row++);
    }
  });
  row_index.first_rows.push_back(row);
}

Table MergedFile::read_task_rows(const std::string& path, TaskRowIndex& row_index, std::size_t task_index) const {
  const std::size_t last_index = row_index.first_rows.size() - 1;
  const std::size_t first_row = row_index.first_rows[std::min(task_index, last_index)];
  const std::size_t row_count = row_index.first_rows[std::min(task_index + 1, last_index)] - first_row;
  if (row_count == 0) return {};
  if (first_row < row_index.cache_first_row ||
      first_row + row_count > row_index.cache_first_row + row_index.cached_rows.get_row_count()) {
    constexpr std::size_t chunk_size = DatasetWriter::chunk_cell_count;
    row_index.cache_first_row = first_row / chunk_size * chunk_size;
    row_index.cached_rows =
        reader_.read_rows(path, row_index.cache_first_row, std::max(2 * chunk_size, first_row % chunk_size + row_count),
                          row_index.columns);
  }
  std::vector<Column> columns;
  for (const Column& column : row_index.cached_rows.get_columns()) {
    if (row_index.key_column == "task" && (column.name == "task" || column.name == "start")) continue;
    columns.push_back(column.slice(first_row - row_index.cache_first_row, row_count));
    if (column.name == "point")
      for (std::int64_t& point : std::get<0>(columns.back().values))
        point -= to_integer(first_point_indices_[task_index]);
  }
  return Table{std::move(columns)};
}

TaskResult MergedFile::load_result(std::size_t task_index) {
  if (row_indices_.empty())
    for (const std::string& path : list_task_output_tables()) build_row_index(path);
  TaskResult result;
  for (auto& [path, row_index] : row_indices_) {
    Table table = read_task_rows(path, row_index, task_index);
    if (table.get_row_count() == 0) continue;
    Tables& tables = row_index.key_column == "point" ? result.point_tables : result.task_tables;
    tables.emplace(path, std::move(table));
  }
  const Table task_row = std::move(result.task_tables.at(layout::tasks));
  result.task_tables.erase(layout::tasks);
  result.error = task_row.get_texts("error")[0];
  result.rank = task_row.get_integers("rank")[0];
  result.seconds = task_row.get_reals("seconds")[0];
  result.peak_megabytes = task_row.get_reals("peak_megabytes")[0];
  result.solve_count = task_row.get_integers("solves")[0];
  return result;
}

}  // namespace driversweep::store
