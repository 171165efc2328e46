#include <cmath>
#include <map>

#include "core/random.hpp"
#include "core/table_source.hpp"
#include "driversweep/core/cohort.hpp"
#include "driversweep/core/network.hpp"
#include "support/catch.hpp"

using namespace driversweep;

TEST_CASE("make_network sorts edges and merges duplicates with their maximum confidence") {
  const auto seed = GENERATE(range(0U, 10U));
  RandomStream random{seed, "network"};
  std::vector<Edge> input_edges;
  std::map<std::pair<GeneId, GeneId>, double> confidence_by_edge;
  for (int edge = 0; edge < 60; ++edge) {
    const auto& [a, b, confidence] = input_edges.emplace_back(
        Edge{to_gene_id(random.draw_below(9)), to_gene_id(random.draw_below(9)), random.draw_uniform()});
    if (a == b) continue;
    double& max_confidence = confidence_by_edge[std::minmax(a, b)];
    max_confidence = std::max(max_confidence, confidence);
  }
  std::vector<Edge> expected;
  expected.reserve(confidence_by_edge.size());
  for (const auto& [endpoints, confidence] : confidence_by_edge)
    expected.push_back({endpoints.first, endpoints.second, confidence});
  const Network network = make_network(10, input_edges);
  CHECK(network.get_edges() == expected);
  CHECK(network.neighbours.get_transpose(10) == network.neighbours);
  CHECK_FALSE(network.contains(to_gene_id(9)));
}

TEST_CASE("select_samples duplicates and renumbers samples") {
  const Cohort cohort{{{0, 2, 3}, {to_sample_id(0), to_sample_id(2), to_sample_id(1)}}, {0, 1, 2}};
  const Cohort selected = select_samples(cohort, std::vector{to_sample_id(1), to_sample_id(2), to_sample_id(2)});
  CHECK(selected == Cohort{{{0, 2, 3}, {to_sample_id(1), to_sample_id(2), to_sample_id(0)}}, {1, 2, 2}});
  CHECK(compute_burdens(selected) == std::vector<std::uint32_t>{1, 1, 1});
}

TEST_CASE("unspecified cells have missing values") {
  Table table;
  table.add_row({{"k", to_integer(3)}});
  Table other;
  other.add_row({{"beta", 0.4}, {"name", "x"}});
  table.append(other);
  REQUIRE(table.get_row_count() == 2);
  CHECK(table.get_integers("k")[1] == missing_integer);
  CHECK(std::isnan(table.get_reals("beta")[0]));
  CHECK(table.get_texts("name")[0].empty());
  CHECK_THROWS_WITH(table.add_row({{"k", 0.5}}), contains_text("two types"));
}

TEST_CASE("for_each_block visits each row once, with the requested columns") {
  Table table;
  for (std::size_t row = 0; row < 10000; ++row) table.add_row({{"row", to_integer(row)}, {"x", 0.0}});
  Table concatenated;
  MemorySource{{{"t", table}}}.for_each_block("t", std::vector<std::string>{"row"},
                                              [&](const Table& block) { concatenated.append(block); });
  REQUIRE(concatenated.get_columns().size() == 1);
  CHECK(concatenated.get_columns()[0].values == table.get_columns()[0].values);
}

TEST_CASE("a RandomStream depends only on its seed, purpose and index") {
  const auto draw_first_value = [](RandomStream random) { return random.draw_uniform(); };
  CHECK(draw_first_value({1, "a", 2}) == draw_first_value({1, "a", 2}));
  CHECK(draw_first_value({1, "a", 2}) != draw_first_value({2, "a", 2}));
  CHECK(draw_first_value({1, "a", 2}) != draw_first_value({1, "b", 2}));
  CHECK(draw_first_value({1, "a", 2}) != draw_first_value({1, "a", 3}));
}
