#include "store/run_description.hpp"

#include <algorithm>
#include <array>

#include "store/store_fixtures.hpp"
#include "support/catch.hpp"

namespace driversweep::store {
namespace {

RunDescription describe_conditions(std::vector<Condition> conditions) {
  return describe_run({}, std::move(conditions), test::get_store_study());
}

TEST_CASE("two runs must agree on the scopes that both have") {
  const Condition seed{"", "seed", "1"};
  const Condition edges{"networks.a", "networks.a.edges", "digest"};
  const Condition index{"networks.a", "networks.a.index", "digest"};
  const auto compare = [&](std::vector<Condition> previous, std::vector<Condition> current) {
    return describe_differences(describe_conditions(std::move(previous)), describe_conditions(std::move(current)));
  };
  CHECK(compare({seed}, {seed, edges}).empty());
  CHECK(compare({seed, edges}, {seed}).empty());
  CHECK(compare({edges}, {edges, index}) == std::vector<std::string>{"networks.a.index was not given before"});
  CHECK(compare({edges, index}, {edges}) == std::vector<std::string>{"networks.a.index is no longer given"});
  CHECK(compare({edges}, {{edges.scope, edges.key, "other", "a.tsv"}}) ==
        std::vector<std::string>{"networks.a.edges has other contents (a.tsv)"});
}

TEST_CASE("a changed reference affects only scoring") {
  const RunDescription previous_run = describe_conditions({{"", "seed", "1"}});
  CHECK(
      has_only_scoring_differences(previous_run, describe_conditions({{"", "seed", "1"}, {"", "references.a", "x"}})));
  CHECK_FALSE(
      has_only_scoring_differences(previous_run, describe_conditions({{"", "seed", "2"}, {"", "references.a", "x"}})));
}

TEST_CASE("a merged description has the networks and scopes of all runs, and the newest attributes") {
  Study older_study = test::get_store_study();
  older_study.networks[0].name = "older";
  const RunDescription older_run =
      describe_run({"0.1", "old"}, {{"networks.older", "networks.older.edges", "x"}}, older_study);
  const RunDescription newest_run = describe_run({"0.2", "new"}, {{"", "seed", "1"}}, test::get_store_study());
  const RunDescription merged_run = merge_run_descriptions(newest_run, std::array{&older_run});
  CHECK(merged_run.attributes.sweep == "new");
  CHECK(std::ranges::contains(merged_run.conditions, "networks.older", &Condition::scope));
  const Study study = restore_study(merged_run);
  REQUIRE(study.networks.size() == 2);
  CHECK(study.networks[1].name == "older");
  CHECK(study.networks[1].network == older_study.networks[0].network);
  CHECK(describe_differences(merged_run, newest_run).empty());
}

}  // namespace
}  // namespace driversweep::store
