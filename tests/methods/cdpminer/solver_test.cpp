#include <cmath>

#include "cases.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "methods/cdpminer/cdpminer.hpp"
#include "support/catch.hpp"

using namespace driversweep;
using namespace driversweep::methods::cdpminer;

namespace {

const Method method = make_method();

/// Returns the default settings with a small embedding, and `overrides` applied.
Settings make_settings(const Settings& overrides = {}) {
  Settings result = overrides;
  result.values.insert({{"dimensions", 8}, {"epochs", 20}, {"starts", 3}, {"pairs", 4}, {"top_genes", 40}});
  for (const Parameter& parameter : method.parameters) result.values.emplace(parameter.name, *parameter.default_value);
  return result;
}

SolverResult run_solver(Solver& solver, const Study& study, const Settings& point, const DatasetKey& key = {}) {
  randomize::DatasetFactory dataset_factory{study, 1};
  std::vector<Tables> starts;
  starts.reserve(method.get_start_count(point));
  for (std::uint32_t index = 0; index < method.get_start_count(point); ++index)
    starts.push_back(solver.run_start(dataset_factory.get_dataset({key.subcohort}), point, index));
  return solver.solve_points(dataset_factory.get_dataset(key), {&point, 1}, starts);
}

SolverResult run_solver(const Study& study, const Settings& point, const DatasetKey& key = {}) {
  return run_solver(*method.make_solver(study, {}), study, point, key);
}

Table make_pairs_table(const SolverResult& solver_result) {
  Table table;
  for (const GeneGroup& group : solver_result.point_results.at(0).groups) table.add_row(group.cells);
  return table;
}

std::vector<double> get_pair_weights(const SolverResult& solver_result) {
  const Table pairs = make_pairs_table(solver_result);
  return {pairs.get_reals("weight").begin(), pairs.get_reals("weight").end()};
}

/// Looks up P̂ for row `pair_index` of `pairs` in the `pathway_network` table.
double find_reconstructed_link(const Table& network, const Table& pairs, std::size_t pair_index) {
  for (std::size_t row = 0; row < network.get_row_count(); ++row)
    if (network.get_texts("pathway_a")[row] == pairs.get_texts("pathway_a")[pair_index] &&
        network.get_texts("pathway_b")[row] == pairs.get_texts("pathway_b")[pair_index])
      return network.get_reals("reconstructed")[row];
  return missing_real;
}

}  // namespace

TEST_CASE("a solver's results do not depend on previously solved tasks") {
  const Study study = cases::make_random_study(1);
  const auto solver = method.make_solver(study, {});
  const std::vector<double> baseline = get_pair_weights(run_solver(*solver, study, make_settings()));
  const std::vector<std::pair<std::string, Value>> overrides{
      {"without", "topology"}, {"without", "rna"}, {"without", "attributes"}, {"without", "embedding"},
      {"lambda", 1.0},         {"top_genes", 30},  {"dimensions", 9},         {"layers", 2},
      {"epochs", 21},          {"starts", 4},      {"shared_genes", "count"}, {"alpha", 2.0},
      {"beta", 2.0},           {"pairs", 3}};
  for (const auto& [name, value] : overrides) {
    Settings override_settings;
    override_settings.values[name] = value;
    const std::vector<double> weights = get_pair_weights(run_solver(*solver, study, make_settings(override_settings)));
    INFO(name);
    CHECK(weights != baseline);
    CHECK(weights == get_pair_weights(run_solver(study, make_settings(override_settings))));
    CHECK(get_pair_weights(run_solver(*solver, study, make_settings())) == baseline);
  }
  CHECK(get_pair_weights(run_solver(*solver, study, make_settings(), {1})) ==
        get_pair_weights(run_solver(study, make_settings(), {1})));
}

TEST_CASE("a replicate reuses the genes and the reconstructed network of the observed data") {
  const Study study = cases::make_random_study(2);
  const Randomization randomization = GENERATE(from_range(method.randomizations));
  const SolverResult observed = run_solver(study, make_settings(), {0});
  const SolverResult replicate = run_solver(study, make_settings(), {0, 0, randomization, 1});
  CHECK(replicate.universe == observed.universe);
  CHECK(get_pair_weights(replicate) != get_pair_weights(observed));
  const Table pairs = make_pairs_table(replicate);
  REQUIRE(pairs.get_row_count() == 4);
  for (std::size_t pair_index = 0; pair_index < pairs.get_row_count(); ++pair_index)
    CHECK(pairs.get_reals("link_term")[pair_index] ==
          find_reconstructed_link(observed.tables.at("pathway_network"), pairs, pair_index));
}

TEST_CASE("mutations, a network and gene sets are sufficient inputs, at any embedding dimension") {
  Study study = cases::make_random_study(1);
  study.copy_number = {};
  study.pathway_inputs = {study.pathway_inputs.pathways, {}, {}, {}, {}, {}};
  for (Pathway& pathway : study.pathway_inputs.pathways) pathway.edges.clear();
  CHECK(make_pairs_table(run_solver(study, make_settings({{{"dimensions", GENERATE(1, 16, 70)}}}))).get_row_count() ==
        4);
}

TEST_CASE("too few pathways give fewer pairs and a note") {
  Study study = cases::make_random_study(1);
  const std::size_t pathway_count = GENERATE(0U, 1U, 2U, 3U);
  study.pathway_inputs = {};
  for (std::size_t pathway_index = 0; pathway_index < pathway_count; ++pathway_index)
    study.pathway_inputs.pathways.push_back({std::to_string(pathway_index), {to_gene_id(pathway_index)}, {}});
  const PointResult point_result = run_solver(study, make_settings()).point_results.at(0);
  CHECK(point_result.groups.size() == pathway_count / 2);
  CHECK(point_result.notes.at(0).starts_with("CDPMiner found " + std::to_string(pathway_count / 2) + " of 4 pairs"));
  if (pathway_count < 2) CHECK_THROWS_AS(method.validate_study(study), InputError);
}

TEST_CASE("above 500 pathways, the network table lists the links and the highest-scoring pairs") {
  const SolverResult solver_result =
      run_solver(cases::make_random_study(1, 200, 600), make_settings({{{"top_genes", 200}, {"starts", 1}}}));
  const Table& network = solver_result.tables.at("pathway_network");
  const Table& inputs = solver_result.tables.at("cdpminer_inputs");
  const auto get_input_count = [&](std::string_view item) {
    const auto items = inputs.get_texts("item");
    return inputs.get_integers("count")[static_cast<std::size_t>(std::ranges::find(items, item) - items.begin())];
  };
  REQUIRE(get_input_count("pathways") > 550);
  CHECK(std::ranges::count(network.get_integers("linked"), 1) == get_input_count("pathway-pathway links"));
  CHECK(network.get_row_count() >= 124'750);
  CHECK(network.get_row_count() < 130'000);
  CHECK(std::isnan(make_pairs_table(solver_result).get_reals("stability")[0]));
}
