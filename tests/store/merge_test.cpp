#include "core/random.hpp"
#include "methods/registry.hpp"
#include "randomize/simulate.hpp"
#include "store/results_file.hpp"
#include "store/results_store.hpp"
#include "support/catch.hpp"
#include "support/scratch_files.hpp"
#include "sweep/open_results.hpp"

namespace driversweep::store {
namespace {

/// Returns a result with one point, no modules, and `dmss` equal to `task_index`.
PackedResult make_numbered_result(std::size_t task_index) {
  TaskResult result;
  result.point_tables["points"].add_row({{"dmss", static_cast<double>(task_index)}, {"point", to_integer(0)}});
  return pack_result(result);
}

TEST_CASE("tasks merged incrementally in any order are stored exactly once, in task order") {
  RandomStream random{GENERATE(range(0U, 6U)), "merge"};
  Study study =
      randomize::simulate_study(
          {.sample_count = 40, .gene_count = 120, .module_count = 2, .pair_count = 1, .has_clinical_data = false})
          .study;
  study.references.clear();
  std::vector<std::pair<TaskName, std::size_t>> tasks;
  for (const Replicate replicate : {Replicate{}, {Randomization::bootstrap, 1}, {Randomization::bootstrap, 2}})
    for (const double beta : {0.2, 0.3, 0.4, 0.5})
      tasks.emplace_back(TaskName{{"mexcowalk", "all", study.networks[0].name, {}, {{{"beta", beta}}}}, replicate},
                         tasks.size());
  const PointList points{{Settings{{{"k_total", to_integer(10)}}}}};

  const test::ScratchFiles scratch;
  const std::string path = scratch.get_directory() + "/results.h5";
  {
    ResultsStore store{path, describe_run({}, {}, study), study, methods::get_methods(), {}};
    Catalog& catalog = store.get_catalog();
    random.shuffle(tasks);
    for (const auto& [task, task_index] : tasks)
      REQUIRE(catalog.register_task(task, catalog.register_point_list(points)).is_pending);
    random.shuffle(tasks);
    for (const auto& [task, task_index] : tasks) {
      Shard shard;
      shard.add_result(task, points, make_numbered_result(task_index));
      catalog.add_shard(std::move(shard));
      store.merge_ready_tasks();
    }
    CHECK(catalog.get_pending_tasks().empty());
    store.merge(sweep::derive_analysis_tables);
  }

  const Table table = sweep::open_results(path).read_table("points");
  REQUIRE(table.get_row_count() == tasks.size());
  for (std::size_t row = 0; row < table.get_row_count(); ++row) {
    CHECK(table.get_reals("dmss")[row] == static_cast<double>(row));
    CHECK(table.get_integers("observed_point")[row] == to_integer(row % 4));
  }
}

TEST_CASE("run descriptions differ if the same files were parsed differently") {
  const Study study =
      randomize::simulate_study(
          {.sample_count = 40, .gene_count = 120, .module_count = 2, .pair_count = 1, .has_clinical_data = false})
          .study;
  const RunDescription original_description = describe_run({}, {}, study);
  Study modified_study = study;
  SECTION("a new confidence threshold is not a difference") {
    modified_study.networks[0] = {study.networks[0].name, 0.99, make_network(study.genes.size(), {})};
    CHECK(describe_differences(original_description, describe_run({}, {}, modified_study)).empty());
  }
  SECTION("fewer edges") {
    modified_study.networks[0].network = make_network(study.genes.size(), {});
    CHECK_THAT(describe_differences(original_description, describe_run({}, {}, modified_study)).at(0),
               contains_text("networks."));
  }
  SECTION("another cancer type") {
    modified_study.cancer_types.emplace_back("ZZZ");
    modified_study.cohort.cancer_type[0] = static_cast<std::int32_t>(study.cancer_types.size());
    CHECK_THAT(describe_differences(original_description, describe_run({}, {}, modified_study)).at(0),
               contains_text("cohort is read differently"));
  }
  SECTION("a renamed altered gene") {
    std::vector<std::string> names(study.genes.get_all().begin(), study.genes.get_all().end());
    names[to_index(study.cohort.altered.get_transpose(40).entries.front())] += "!";
    modified_study.genes = GeneNames{names};
    CHECK_THAT(describe_differences(original_description, describe_run({}, {}, modified_study)).at(0),
               contains_text("cohort is read differently"));
  }
}

}  // namespace
}  // namespace driversweep::store
