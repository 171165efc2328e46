#include "store/catalog.hpp"

#include <algorithm>
#include <array>

#include "driversweep/core/error.hpp"
#include "store/coordinates.hpp"
#include "store/run_lock.hpp"
#include "store/shard_directory.hpp"
#include "store/store_fixtures.hpp"
#include "support/catch.hpp"
#include "support/scratch_files.hpp"

namespace driversweep::store {
namespace {

using test::make_marked_result;
using test::make_rate_task;
using test::make_size_points;

struct CatalogFixture {
  test::ScratchFiles scratch;
  std::filesystem::path results_path = scratch.get_directory() + "/results.h5";
  std::filesystem::path directory = get_shard_directory(results_path);
  RunDescription run = describe_run({}, {{"", "seed", "1"}}, test::get_store_study());

  /// Saves one task with the single point size = 1 for each of `rates`.
  Shard save_tasks(const std::vector<double>& rates, std::uint32_t partition = 0, std::uint32_t rank_count = 1) const {
    std::filesystem::create_directory(directory);
    Shard shard;
    shard.run_checksum = write_description(directory, run);
    shard.partition = partition;
    shard.rank_count = rank_count;
    for (const double rate : rates)
      shard.add_result(make_rate_task(rate), make_size_points({1}),
                       make_marked_result(static_cast<std::int64_t>(rate)));
    write_shard(directory, shard);
    return shard;
  }
};

Catalog::MissingWork register_sizes(Catalog& catalog, double rate, const std::vector<std::int64_t>& sizes) {
  return catalog.register_task(make_rate_task(rate), catalog.register_point_list(make_size_points(sizes)));
}

void add_attempt(Catalog& catalog, double rate, const std::vector<std::int64_t>& sizes, const std::string& error = {}) {
  Shard shard;
  shard.add_result(make_rate_task(rate), make_size_points(sizes), make_marked_result(0, error));
  catalog.add_shard(std::move(shard));
}

TEST_CASE_METHOD(CatalogFixture, "a task is pending only for the points that no attempt has solved") {
  Catalog catalog{results_path, &run, true};
  CHECK(register_sizes(catalog, 1, {10, 20}).is_pending);
  CHECK(catalog.get_pending_tasks().size() == 1);
  add_attempt(catalog, 1, {10, 20});
  CHECK(catalog.get_pending_tasks().empty());
  CHECK_FALSE(register_sizes(catalog, 1, {20}).is_pending);
  CHECK(register_sizes(catalog, 2, {20}).is_pending);
  CHECK(register_sizes(catalog, 1, {5, 10, 15, 20}).point_indices == std::vector<std::uint32_t>{0, 2});

  add_attempt(catalog, 1, {5, 15}, "out of memory");
  CHECK(register_sizes(catalog, 1, {5, 10, 15, 20}).has_failed);
  CHECK_FALSE(register_sizes(catalog, 1, {10}).has_failed);
  add_attempt(catalog, 1, {5, 15});
  CHECK_FALSE(register_sizes(catalog, 1, {5, 10, 15, 20}).is_pending);
}

TEST_CASE_METHOD(CatalogFixture, "a flipped bit anywhere in a shard loses tasks but never alters one") {
  const Shard shard = save_tasks({1, 2, 3});
  for (std::uint64_t offset = 0; offset < file_size(shard.path); offset += 13) {
    CAPTURE(offset);
    test::flip_bit(shard.path, offset);
    Catalog catalog{results_path, nullptr, true};
    CHECK(catalog.get_damaged_files().size() == 1);
    CHECK(catalog.get_attempts().size() == (offset < shard.results_offset ? 0 : 2));
    for (const auto& [task, attempt] : catalog.get_attempts())
      CHECK(static_cast<double>(catalog.load_result(attempt, run.genes).solve_count) ==
            catalog.get_configurations()[task.configuration_id].settings.get_real("rate"));
    test::flip_bit(shard.path, offset);
  }
}

TEST_CASE_METHOD(CatalogFixture, "without verification, a corrupt result is detected when it is loaded") {
  const Shard shard = save_tasks({1});
  test::flip_bit(shard.path, shard.results_offset);
  Catalog catalog{results_path, nullptr, false};
  REQUIRE(catalog.get_attempts().size() == 1);
  CHECK_THROWS_WITH(catalog.load_result(catalog.get_attempts().begin()->second, run.genes), contains_text("damaged"));
}

TEST_CASE_METHOD(CatalogFixture, "a shard without its description is usable only by an identical run") {
  remove(get_description_path(directory, save_tasks({1}).run_checksum));
  CHECK(Catalog{results_path, &run, true}.get_attempts().size() == 1);
  run.attributes.sweep = "another";
  CHECK(Catalog{results_path, &run, true}.get_attempts().empty());
}

TEST_CASE_METHOD(CatalogFixture, "shards of incompatible runs are rejected") {
  save_tasks({1});
  run.conditions[0].value = "2";
  CHECK_THROWS_WITH(Catalog(results_path, &run, true), contains_text("seed was 1 and is now 2"));
  save_tasks({2});
  CHECK_THROWS_WITH(Catalog(results_path, nullptr, true), contains_text("move or delete it"));
}

TEST_CASE_METHOD(CatalogFixture, "only the ranks of locked partitions are active") {
  save_tasks({1}, 1, 4);
  save_tasks({2}, 2, 8);
  const Catalog catalog{results_path, nullptr, false};
  CHECK_FALSE(catalog.is_running());
  const RunLock second_lock{directory, 2};
  CHECK(catalog.is_running());
  CHECK(catalog.get_active_rank_count() == 8);
  const RunLock first_lock{directory, 1};
  CHECK(catalog.get_active_rank_count() == 12);
}

TEST_CASE_METHOD(CatalogFixture, "the last partition to finish gets the exclusive lock") {
  {
    RunLock first_lock{directory, 1};
    RunLock second_lock{directory, 2};
    CHECK_FALSE(RunLock::is_locked(directory, 3));
    CHECK_FALSE(first_lock.try_lock_exclusive());
    CHECK_FALSE(RunLock::is_locked(directory, 1));
    CHECK(second_lock.try_lock_exclusive());
    CHECK(RunLock::is_locked(directory, 3));
  }
  CHECK_FALSE(exists(directory));
}

TEST_CASE_METHOD(CatalogFixture, "an unpartitioned run is refused while a partition runs") {
  const RunLock lock{directory, 5};
  CHECK_THROWS_WITH(RunLock(directory, 0), contains_text("another run"));
  CHECK(RunLock::is_locked(directory, 5));
}

Method make_coordinate_method() {
  Method method;
  method.name = "toy";
  method.parameters = {{.name = "rate", .help = "", .default_value = 1.0},
                       {.name = "size", .help = "", .kind = Parameter::Kind::integer, .stage = Stage::point},
                       {.name = "mode", .help = "", .kind = Parameter::Kind::choice, .choices = {"z", "a"}}};
  return method;
}

TEST_CASE_METHOD(CatalogFixture, "a parameter gets a column if it is swept, or is set and has no default") {
  const std::array methods{make_coordinate_method()};
  Catalog catalog{results_path, &run, true};
  const auto make_table = [&] {
    return Table{Coordinates{catalog, methods, test::get_store_study()}.make_columns(
        make_rate_task(2).configuration, {Randomization::bootstrap, 7}, make_size_points({10, 20}).points, {})};
  };
  (void)register_sizes(catalog, 2, {10});
  CHECK(make_table().find("rate") == nullptr);
  (void)register_sizes(catalog, 3, {10});
  const Table table = make_table();
  CHECK(table.find("mode") == nullptr);
  CHECK(std::ranges::equal(table.get_reals("rate"), std::array{2.0, 2.0}));
  CHECK(std::ranges::equal(table.get_integers("size"), std::array{10, 20}));
  CHECK(table.get_texts("randomization")[1] == "bootstrap");
  CHECK(table.get_integers("replicate")[1] == 7);
}

TEST_CASE_METHOD(CatalogFixture, "configurations are ordered by cohort, then by parameters in declaration order") {
  const std::array methods{make_coordinate_method()};
  const Catalog catalog{results_path, &run, true};
  const Coordinates coordinates{catalog, methods, test::get_store_study()};
  std::vector ordered(5, make_rate_task(1).configuration);
  ordered[0].settings.values["mode"] = "z";
  ordered[1].settings.values["mode"] = "a";
  ordered[3].settings.values = {{"rate", 2.0}, {"mode", "z"}};
  ordered[4].cohort = "ACC";
  for (std::size_t first = 0; first < ordered.size(); ++first)
    for (std::size_t second = 0; second < ordered.size(); ++second)
      CHECK(coordinates.is_ordered_before(ordered[first], ordered[second]) == (first < second));
}

}  // namespace
}  // namespace driversweep::store
