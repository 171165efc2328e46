#include "store/merger.hpp"

#include <algorithm>
#include <numeric>

#include "driversweep/core/schema.hpp"
#include "store/integrity.hpp"
#include "store/layout.hpp"
#include "store/merged_file.hpp"

namespace driversweep::store {
namespace {

constexpr Replicate end_replicate_sentinel{static_cast<Randomization>(randomization_names.size())};

std::optional<RunDescription> merge_catalog_descriptions(const Catalog& catalog) {
  if (catalog.get_runs().size() == 1) return std::nullopt;
  RunDescription merged = merge_run_descriptions(*catalog.get_runs().front(), catalog.get_runs().subspan(1));
  for (const Condition& condition : catalog.list_provenance_conditions())
    if (!std::ranges::contains(merged.conditions, condition.key, &Condition::key))
      merged.conditions.push_back(condition);
  return merged;
}

/// Replaces each `point` of `table` with `merged_indices[point]` and drops the rows that map to missing_integer.
Table remap_point_indices(std::span<const std::int64_t> merged_indices, Table table) {
  std::vector<Column> columns = std::move(table).take_columns();
  auto& points = std::get<std::vector<std::int64_t>>(std::ranges::find(columns, "point", &Column::name)->values);
  std::vector<std::size_t> retained_rows;
  for (std::size_t row = 0; row < points.size(); ++row) {
    points[row] = merged_indices[static_cast<std::size_t>(points[row])];
    if (points[row] != missing_integer) retained_rows.push_back(row);
  }
  return Table{std::move(columns)}.select_rows(retained_rows);
}

Table sort_by_point(const Table& table) {
  const auto points = table.get_cells(schema::point);
  std::vector<std::size_t> order(table.get_row_count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return points[row]; });
  return table.select_rows(order);
}

void add_costs(TaskResult& merged_result, const TaskResult& attempt_result) {
  merged_result.rank = attempt_result.rank;
  merged_result.seconds += attempt_result.seconds;
  merged_result.peak_megabytes = std::max(merged_result.peak_megabytes, attempt_result.peak_megabytes);
  merged_result.solve_count += attempt_result.solve_count;
}

Column make_integer_column(const char* name, std::int64_t value) { return {name, std::vector{value}}; }

/// The columns of /tasks that follow `start`.
Table make_task_row(std::size_t point_count, const TaskResult& result) {
  return Table{{make_integer_column("points", to_integer(point_count)),
                make_integer_column("rank", result.rank),
                {"seconds", std::vector{result.seconds}},
                {"peak_megabytes", std::vector{result.peak_megabytes}},
                make_integer_column("solves", result.solve_count),
                {"error", std::vector{result.error}}}};
}

}  // namespace

Merger::Merger(Catalog& catalog, std::span<const Method> methods, const Study* study, const std::filesystem::path& path)
    : catalog_{&catalog},
      methods_{methods},
      merged_description_{merge_catalog_descriptions(catalog)},
      stored_study_{merged_description_ || study == nullptr ? std::optional{restore_study(get_description())}
                                                            : std::nullopt},
      study_{stored_study_ ? &*stored_study_ : study},
      coordinates_{catalog, methods, *study_},
      path_{path},
      file_{create_hdf5_file(path)},
      writer_{file_.get()} {}

const RunDescription& Merger::get_description() const {
  return merged_description_ ? *merged_description_ : *catalog_->get_runs().front();
}

void Merger::rank_configurations() {
  const Dictionary<TaskConfiguration>& configurations = catalog_->get_configurations();
  if (configuration_ranks_.size() == configurations.size()) return;
  std::vector<std::size_t> order(configurations.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return coordinates_.is_ordered_before(configurations[a], configurations[b]);
  });
  configuration_ranks_.resize(order.size());
  configuration_list_ids_.resize(order.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    configuration_ranks_[order[rank]] = rank;
    configuration_list_ids_[order[rank]] = lists_.add({{configurations[order[rank]].settings}});
  }
}

const Merger::PointLayout& Merger::compute_point_layout(const std::string& method,
                                                        std::span<const TaskAttempt> attempts) {
  AttemptSignature signature;
  for (const TaskAttempt& attempt : attempts) signature.emplace_back(attempt.point_list_id, attempt.is_solved);
  const auto [iterator, is_inserted] = point_layouts_.try_emplace({method, std::move(signature)});
  PointLayout& point_layout = iterator->second;
  if (!is_inserted) return point_layout;

  const auto is_less = [&](const Settings& a, const Settings& b) {
    return coordinates_.is_ordered_before(method, a, b);
  };
  std::map<Settings, std::int64_t*, decltype(is_less)> first_occurrences{is_less};
  point_layout.merged_indices.reserve(attempts.size());
  for (const TaskAttempt& attempt : attempts) {
    const std::vector<Settings>& points = catalog_->get_point_lists()[attempt.point_list_id].points;
    std::vector<std::int64_t>& merged_indices =
        point_layout.merged_indices.emplace_back(points.size(), missing_integer);
    for (std::size_t point_index = 0; attempt.is_solved && point_index < points.size(); ++point_index)
      first_occurrences.emplace(points[point_index], &merged_indices[point_index]);
  }
  for (const auto& [point, merged_index] : first_occurrences) {
    *merged_index = to_integer(point_layout.merged_points.points.size());
    point_layout.merged_points.points.push_back(point);
  }
  const auto is_solved_point = [&](const Settings& point) { return first_occurrences.contains(point); };
  for (const TaskAttempt& attempt : attempts)
    point_layout.is_superseded.push_back(
        !attempt.is_solved && std::ranges::any_of(attempts, &TaskAttempt::is_solved) &&
        std::ranges::all_of(catalog_->get_point_lists()[attempt.point_list_id].points, is_solved_point));
  point_layout.list_id = lists_.add(point_layout.merged_points);
  point_layout.is_identity = attempts.size() == 1 && point_layout.merged_points.points ==
                                                         catalog_->get_point_lists()[attempts[0].point_list_id].points;
  return point_layout;
}

TaskResult Merger::merge_attempts(std::span<const TaskAttempt> attempts, const PointLayout& point_layout) {
  if (point_layout.is_identity) return catalog_->load_result(attempts.front(), get_description().genes);
  TaskResult merged_result;
  bool has_solved_attempt = false;
  for (std::size_t attempt_index = 0; attempt_index < attempts.size(); ++attempt_index) {
    const std::vector<std::int64_t>& merged_indices = point_layout.merged_indices[attempt_index];
    const auto is_new = [](std::int64_t merged_index) { return merged_index != missing_integer; };
    const bool has_new_results =
        attempts[attempt_index].is_solved && (!has_solved_attempt || std::ranges::any_of(merged_indices, is_new));
    if (!has_new_results && (!attempts[attempt_index].has_failed || point_layout.is_superseded[attempt_index]))
      continue;
    TaskResult attempt_result = catalog_->load_result(attempts[attempt_index], get_description().genes);
    merged_result.error = attempt_result.error;
    add_costs(merged_result, attempt_result);
    if (!has_new_results) continue;
    for (auto& [name, table] : attempt_result.point_tables)
      merged_result.point_tables[name].append(remap_point_indices(merged_indices, std::move(table)));
    merged_result.task_tables.merge(attempt_result.task_tables);
    has_solved_attempt = true;
  }
  for (auto& [name, table] : merged_result.point_tables) table = sort_by_point(table);
  return merged_result;
}

std::vector<std::int64_t> Merger::find_observed_rows(const TaskKey& task, const PointLayout& point_layout) {
  if (task.replicate == Replicate{})
    observed_rows_[task.configuration_id] = {&point_layout, to_integer(writer_.get_row_count(layout::points))};
  const std::vector<Settings>& points = point_layout.merged_points.points;
  std::vector<std::int64_t> rows(points.size(), missing_integer);
  const auto iterator = observed_rows_.find(task.configuration_id);
  if (iterator == observed_rows_.end()) return rows;
  const auto [observed_layout, first_row] = iterator->second;
  if (observed_layout->list_id == point_layout.list_id) {
    std::iota(rows.begin(), rows.end(), first_row);
    return rows;
  }
  const std::string& method = catalog_->get_configurations()[task.configuration_id].method;
  const auto is_less = [&](const Settings& a, const Settings& b) {
    return coordinates_.is_ordered_before(method, a, b);
  };
  for (std::size_t point_index = 0; point_index < points.size(); ++point_index) {
    const auto matches = std::ranges::equal_range(observed_layout->merged_points.points, points[point_index], is_less);
    if (!matches.empty())
      rows[point_index] = first_row + (matches.begin() - observed_layout->merged_points.points.begin());
  }
  return rows;
}

void Merger::append_rows(const std::string& path, const Table& coordinate_table, const Table& value_table) {
  written_paths_.insert(path);
  writer_.append(path, coordinate_table, value_table);
}

void Merger::append_with_coordinates(const std::string& path, const Table& coordinate_table,
                                     std::span<const std::int64_t> coordinate_rows, const Table& value_table) {
  // Repeated coordinates need far more memory than the values, so they are expanded in batches.
  constexpr std::size_t max_batch_rows = 16'384;
  std::size_t first_row = 0;
  do {
    const auto batch_rows =
        coordinate_rows.subspan(first_row, std::min(max_batch_rows, coordinate_rows.size() - first_row));
    std::vector<Column> columns;
    for (const Column& column : value_table.get_columns())
      columns.push_back(column.slice(first_row, batch_rows.size()));
    std::vector<Column> coordinates =
        coordinate_table.select_rows(std::vector<std::size_t>(batch_rows.begin(), batch_rows.end())).take_columns();
    // A table keeps its column if a swept parameter has the same name.
    for (Column& column : coordinates)
      if (column.name != schema::point.name && value_table.find(column.name)) column.name.insert(0, "parameter_");
    append_rows(path, Table{std::move(coordinates)}, Table{std::move(columns)});
    first_row += batch_rows.size();
  } while (first_row < coordinate_rows.size());
}

void Merger::write_points(const TaskKey& task, const PointLayout& point_layout, const Tables& tables) {
  const Table& points = tables.at(layout::points);
  if (points.get_row_count() != point_layout.merged_points.points.size())
    throw std::logic_error{"the row count of a task's points table differs from its point count"};
  std::vector<Column> columns = coordinates_.make_columns(catalog_->get_configurations()[task.configuration_id],
                                                          task.replicate, point_layout.merged_points.points, points);
  std::vector<std::int64_t> point_ids(points.get_row_count());
  std::iota(point_ids.begin(), point_ids.end(), to_integer(writer_.get_row_count(layout::points)));
  columns.push_back({schema::point, std::move(point_ids)});
  const Table coordinate_table{columns};
  columns.push_back({schema::observed_point, find_observed_rows(task, point_layout)});
  append_rows(layout::points, Table{std::move(columns)}, points);
  for (const auto& [name, table] : tables)
    if (name != layout::points) append_with_coordinates(name, coordinate_table, table.get_cells(schema::point), table);
}

void Merger::write_task(std::span<const TaskAttempt> attempts) {
  const TaskKey& task = attempts.front().task;
  const TaskConfiguration& configuration = catalog_->get_configurations()[task.configuration_id];
  const PointLayout& point_layout = compute_point_layout(configuration.method, attempts);
  const TaskResult result = merge_attempts(attempts, point_layout);
  if (!point_layout.merged_points.points.empty()) write_points(task, point_layout, result.point_tables);

  std::vector<Column> columns = coordinates_.make_columns(configuration, task.replicate, std::array<Settings, 1>{}, {});
  columns.push_back(make_integer_column("task", to_integer(writer_.get_row_count(layout::tasks))));
  columns.push_back(make_integer_column("start", task.start_number == 0 ? missing_integer : task.start_number));
  const Table coordinate_table{std::move(columns)};
  append_rows(layout::tasks, coordinate_table, make_task_row(point_layout.merged_points.points.size(), result));
  writer_.append(layout::task_settings,
                 Table{{make_integer_column("settings", configuration_list_ids_[task.configuration_id]),
                        make_integer_column("points", point_layout.list_id)}});
  for (const auto& [name, table] : result.task_tables)
    append_with_coordinates(name, coordinate_table, std::vector<std::int64_t>(table.get_row_count()), table);
  if (!result.error.empty()) ++failed_task_count_;
}

void Merger::write_tasks_before(SortKey end_key) {
  const auto& all_attempts = catalog_->get_attempts();
  std::vector<TaskAttempt> attempts;
  for (auto iterator = all_attempts.lower_bound({next_key_.first});
       iterator != all_attempts.end() && iterator->first.replicate <= end_key.first;) {
    attempts.clear();
    for (const Replicate replicate = iterator->first.replicate;
         iterator != all_attempts.end() && iterator->first.replicate == replicate; ++iterator)
      if (const SortKey sort_key = get_sort_key(iterator->first); next_key_ <= sort_key && sort_key < end_key)
        attempts.push_back(iterator->second);
    std::ranges::stable_sort(attempts, {}, [&](const TaskAttempt& attempt) { return get_sort_key(attempt.task); });
    for (auto task_begin = attempts.begin(); task_begin != attempts.end();) {
      const auto task_end = std::find_if(task_begin, attempts.end(),
                                         [&](const TaskAttempt& attempt) { return attempt.task != task_begin->task; });
      write_task({task_begin, task_end});
      task_begin = task_end;
    }
  }
  next_key_ = std::max(next_key_, end_key);
}

void Merger::write_ready_tasks() {
  rank_configurations();
  SortKey end_key{end_replicate_sentinel, 0};
  for (const TaskKey& task : catalog_->get_pending_tasks()) {
    if (task.replicate > end_key.first) break;
    end_key = std::min(end_key, get_sort_key(task));
  }
  write_tasks_before(end_key);
}

void Merger::write_remaining() {
  rank_configurations();
  write_tasks_before({end_replicate_sentinel, 0});
  // Copy the empty tables, which no task result contains.
  if (const MergedFile* previous_file = catalog_->get_merged_file())
    for (const std::string& path : previous_file->list_task_output_tables())
      if (!written_paths_.contains(path)) append_rows(path, previous_file->get_tables().read_rows(path, 0, 0, {}), {});
  writer_.append(layout::task_output_tables,
                 Table{{{"table", std::vector(written_paths_.begin(), written_paths_.end())}}});
  write_settings(writer_, lists_);
  write_description(file_.get(), writer_, get_description(), failed_task_count_);
  writer_.finish();
}

void Merger::append_derived_tables(const TableDeriver& derive_tables) {
  const Tables tables = derive_tables(Hdf5Tables{file_.get()}, *study_);
  for (const auto& [name, table] : tables) writer_.append(name, table);
  writer_.finish();
}

void Merger::close() {
  file_.close();
  write_checksum_header(path_);
}

}  // namespace driversweep::store
