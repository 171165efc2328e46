#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "driversweep/core/error.hpp"
#include "methods/registry.hpp"
#include "support/catch.hpp"
#include "support/scratch_files.hpp"
#include "sweep/config/sweep_file.hpp"
#include "sweep/planning/notes.hpp"
#include "sweep/planning/pending_tasks.hpp"
#include "sweep/planning/tasks.hpp"

namespace driversweep::sweep {
namespace {

/// A method with one parameter of each stage, two alternative cuts, and `start_count` random starts. It has no solver.
Method make_stub_method(std::string_view name, Inputs inputs) {
  using enum Parameter::Kind;
  return {
      .name = name,
      .title = name,
      .citation = "",
      .inputs = inputs,
      .parameters = {{.name = "rate", .help = "", .stage = Stage::start, .default_value = 1.0},
                     {.name = "weight", .help = "", .default_value = 1.0},
                     {.name = "mode", .help = "", .kind = choice, .default_value = "low", .choices = {"low", "high"}},
                     {.name = "start_count",
                      .help = "",
                      .kind = integer,
                      .stage = Stage::point,
                      .default_value = std::int64_t{0}},
                     {.name = "size",
                      .help = "",
                      .kind = integer,
                      .stage = Stage::point,
                      .default_value = std::int64_t{5},
                      .alternative_group = "cut"},
                     {.name = "score", .help = "", .stage = Stage::point, .alternative_group = "cut"}},
      .randomizations = {Randomization::fixed_margins, Randomization::rewire_network, Randomization::bootstrap},
      .get_start_count = [](const Settings& point) {
        return static_cast<std::uint32_t>(point.get_integer("start_count"));
      }};
}

Sweep parse_stub_sweep(const std::string& text) {
  if (methods::find_method("stub_each") == nullptr) {
    methods::register_method(make_stub_method("stub_none", {.uses_hypermutated_samples = true}));
    methods::register_method(make_stub_method("stub_each", {.networks = NetworkUse::each}));
    methods::register_method(make_stub_method("stub_combined", {.networks = NetworkUse::each_and_combined}));
  }
  return parse_sweep(text);
}

Study make_network_study(const std::vector<std::string>& network_names) {
  Study study;
  for (const std::string& name : network_names) study.networks.push_back({name, std::nullopt, make_network(0, {})});
  return study;
}

std::vector<std::string> list_task_networks(const std::string& text, const Study& study) {
  const Sweep sweep = parse_stub_sweep(text);
  return list_tasks(sweep, study) | std::views::transform([&](const Task& task) {
           return make_task_name(sweep, study, task).configuration.network;
         }) |
         std::ranges::to<std::vector>();
}

PendingTasks find_partition_tasks(const Sweep& sweep, const Study& study, SweepPartition partition) {
  const test::ScratchFiles files;
  const std::vector<Task> tasks = list_tasks(sweep, study);
  const store::RunDescription run = describe_sweep(sweep, study, tasks.size());
  store::Catalog catalog{files.get_directory() + "/results.h5", &run, false};
  return find_pending_tasks(catalog, sweep, study, tasks, partition);
}

std::multiset<std::string> format_task_keys(const std::vector<Task>& tasks) {
  std::multiset<std::string> keys;
  for (const Task& task : tasks)
    keys.insert(std::format("{} {} {} {} {}", task.grid_index, task.settings_index, task.dataset_key.network,
                            task.dataset_key.replicate,
                            task.start_index.transform([](auto i) { return i + 1; }).value_or(0)));
  return keys;
}

TEST_CASE("a grid sorts numbers by value and choices by declaration, and its last parameter varies fastest") {
  const MethodGrid grid = parse_stub_sweep("stub_none = { weight = [3, 2], mode = ['high', 'low'] }").grids.at(0);
  std::vector<std::string> tasks;
  tasks.reserve(grid.tasks.size());
  for (const Settings& task : grid.tasks)
    tasks.push_back(std::format("{} {} {}", task.get_real("rate"), task.get_real("weight"), task.get_choice("mode")));
  CHECK(tasks == std::vector<std::string>{"1 2 low", "1 2 high", "1 3 low", "1 3 high"});
}

TEST_CASE("specifying one alternative parameter disables the default of the other") {
  const std::vector<Settings> points = parse_stub_sweep("stub_none.score = [0.1, 0.2]").grids.at(0).points;
  REQUIRE(points.size() == 2);
  CHECK_FALSE(points[0].contains("size"));
  CHECK(parse_stub_sweep("stub_none = { score = [0.1, 0.2], size = [1, 2, 3] }").grids.at(0).points.size() == 5);
}

TEST_CASE("the declared network use determines the networks of the tasks") {
  using Names = std::vector<std::string>;
  const Study study = make_network_study({"a", "b"});
  CHECK(list_task_networks("[stub_none]", study) == Names{""});
  CHECK(list_task_networks("[stub_each]", study) == Names{"a", "b"});
  CHECK(list_task_networks("[stub_combined]", study) == Names{"combined", "a", "b"});
  CHECK(list_task_networks("[stub_combined]", make_network_study({})) == Names{""});
  CHECK(list_task_networks("[stub_combined]", make_network_study({"a"})) == Names{"a"});
  // Two min_confidence variants of one network are not combined.
  CHECK(list_task_networks("[stub_combined]", make_network_study({"a", "a"})) == Names{"a", "a"});
}

TEST_CASE("only a method that declares them receives the hypermutated samples") {
  const std::vector<Task> tasks = list_tasks(parse_stub_sweep("[stub_none]\n[stub_each]"), make_network_study({"a"}));
  REQUIRE(tasks.size() == 2);
  CHECK(tasks[0].dataset_key.includes_hypermutated);
  CHECK_FALSE(tasks[1].dataset_key.includes_hypermutated);
}

TEST_CASE("replicates follow the observed tasks, for each randomization that applies to the method and its network") {
  const Sweep sweep =
      parse_stub_sweep("[stub_none]\n[stub_each]\n[replicates]\nfixed_margins = 2\nrewire_network = 2\ndrop_edges = 2");
  std::vector<std::string> tasks;
  for (const Task& task : list_tasks(sweep, make_network_study({"a"})))
    tasks.push_back(std::format("{} {} {}", sweep.grids[task.grid_index].method,
                                get_name(task.dataset_key.randomization), task.dataset_key.replicate));
  CHECK(tasks == std::vector<std::string>{"stub_none none 0", "stub_each none 0", "stub_none fixed_margins 1",
                                          "stub_each fixed_margins 1", "stub_none fixed_margins 2",
                                          "stub_each fixed_margins 2", "stub_each rewire_network 1",
                                          "stub_each rewire_network 2"});
}

TEST_CASE("tasks with equal start parameters share the largest number of starts that a point requires") {
  const Sweep sweep = parse_stub_sweep(
      "stub_none = { rate = [1, 2], weight = [1, 2, 3], start_count = [2, 4] }\nreplicates.bootstrap = 1");
  const std::vector<Task> tasks = list_tasks(sweep, {});
  REQUIRE(tasks.size() == 2 * 4 + 2 * 3 * 2);
  std::map<std::uint32_t, double> rate_by_start_set;
  for (const Task& start : tasks | std::views::take(8)) {
    REQUIRE(start.start_index);
    CHECK(get_task_points(sweep, start).empty());
    CHECK(get_task_settings(sweep, start).values.size() == 1);
    rate_by_start_set[start.start_set_id] = get_task_settings(sweep, start).get_real("rate");
  }
  for (const Task& task : tasks | std::views::drop(8)) {
    CHECK(task.start_count == 4);
    CHECK(rate_by_start_set.at(task.start_set_id) == get_task_settings(sweep, task).get_real("rate"));
  }
}

TEST_CASE("point_indices restricts the points of a task") {
  const Sweep sweep = parse_stub_sweep("stub_none.size = [10, 20, 30]");
  Task task = list_tasks(sweep, {}).at(0);
  CHECK(get_task_points(sweep, task).size() == 3);
  task.point_indices = {2};
  CHECK(get_task_points(sweep, task) == std::vector{sweep.grids[0].points[2]});
}

TEST_CASE("cohort.by adds a task for each cancer type, and reserved names are rejected") {
  Sweep sweep = parse_stub_sweep("[stub_combined]");
  CHECK_THROWS_WITH(list_tasks(sweep, make_network_study({"combined"})), contains_text("rename it"));
  sweep.cohort_split = CohortSplit::cancer_type;
  Study study;
  CHECK_THROWS_WITH(list_tasks(sweep, study), contains_text("give cohort.cancer_types"));
  study.cancer_types = {"BRCA", "STAD"};
  study.cohort.cancer_type = {0, 1};
  std::vector<std::string> cohorts;
  for (const Task& task : list_tasks(sweep, study))
    cohorts.push_back(make_task_name(sweep, study, task).configuration.cohort);
  CHECK(cohorts == std::vector<std::string>{"all", "BRCA", "STAD"});
  study.cancer_types = {"all"};
  CHECK_THROWS_AS(list_tasks(sweep, study), InputError);
}

TEST_CASE("partitions cover each task once, and keep random starts with the tasks that use them") {
  const std::uint32_t partition_count = GENERATE(1U, 2U, 3U, 7U);
  const Sweep sweep = parse_stub_sweep(
      "stub_none = { rate = [1, 2, 3], start_count = 2 }\nstub_each.weight = [1, 2]\nreplicates.bootstrap = 5");
  const Study study = make_network_study({"a", "b"});
  std::multiset<std::string> task_keys;
  std::map<std::uint32_t, std::uint32_t> partition_by_start_set;
  for (std::uint32_t number = 1; number <= partition_count; ++number) {
    const PendingTasks pending_tasks = find_partition_tasks(sweep, study, {number, partition_count});
    CHECK(pending_tasks.completed_count == 0);
    task_keys.merge(format_task_keys(pending_tasks.tasks));
    for (const Task& task : pending_tasks.tasks)
      if (task.start_index || task.start_count > 0)
        CHECK(partition_by_start_set.try_emplace(task.start_set_id, number).first->second == number);
  }
  CHECK(task_keys == format_task_keys(list_tasks(sweep, study)));
}

TEST_CASE("each partition gets an equal number of tasks at each grid value") {
  const Sweep sweep = parse_stub_sweep("stub_none.weight = [1, 2, 3]\nreplicates.bootstrap = 8");
  const PendingTasks pending_tasks = find_partition_tasks(sweep, {}, {GENERATE(1U, 2U, 3U), 3});
  for (std::uint32_t settings_index = 0; settings_index < 3; ++settings_index)
    CHECK(std::ranges::count(pending_tasks.tasks, settings_index, &Task::settings_index) == 3);
}

TEST_CASE("a network randomization is reported as inapplicable to the methods that run without a network") {
  const std::string methods_text = "[stub_none]\n[stub_combined]\n[replicates]\nrewire_network = 1000\n";
  CHECK_THAT(collect_sweep_warnings(parse_stub_sweep(methods_text)).at(0),
             contains_text("does not apply to stub_none or stub_combined,"));
  CHECK_THAT(collect_sweep_warnings(parse_stub_sweep(methods_text + "[networks.a]\nedges = 'a.tsv'")).at(0),
             contains_text("does not apply to stub_none,"));
}

}  // namespace
}  // namespace driversweep::sweep
