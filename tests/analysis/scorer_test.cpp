#include <algorithm>
#include <cmath>
#include <set>

#include "support/catch.hpp"
#include "support/scored_study.hpp"

namespace driversweep::analysis {
namespace {

using namespace testing;

double compute_binomial(std::size_t n, std::size_t k) {
  if (k > n) return 0;
  double coefficient = 1;
  for (std::size_t step = 0; step < k; ++step) coefficient = coefficient * double(n - step) / double(step + 1);
  return coefficient;
}

double compute_naive_tail(std::size_t hit_count, std::size_t population_size, std::size_t marked_count,
                          std::size_t draw_count) {
  double p = 0;
  for (; hit_count <= draw_count; ++hit_count)
    p += compute_binomial(marked_count, hit_count) *
         compute_binomial(population_size - marked_count, draw_count - hit_count);
  return p / compute_binomial(population_size, draw_count);
}

double compute_naive_q(double p, const std::vector<double>& p_values) {
  double q = 1;
  for (const double level : p_values) {
    const auto rank = std::ranges::count_if(p_values, [&](double other) { return other <= level; });
    if (level >= p) q = std::min(q, level * double(p_values.size()) / double(rank));
  }
  return q;
}

std::set<SampleId> find_naive_covered_samples(const Study& study, const Genes& genes) {
  std::set<SampleId> covered;
  for (const GeneId gene : genes) covered.insert(study.cohort.altered[gene].begin(), study.cohort.altered[gene].end());
  return covered;
}

std::size_t count_shared_genes(const Genes& a, const Genes& b) {
  return std::ranges::count_if(a, [&](GeneId gene) { return std::ranges::count(b, gene) > 0; });
}

bool is_connected_naive(const Network& network, const Genes& genes) {
  std::set<GeneId> visited_genes{genes.front()};
  for (std::size_t round = 0; round < genes.size(); ++round)
    for (const GeneId gene : genes)
      for (const GeneId neighbour : network.neighbours[gene])
        if (visited_genes.contains(neighbour)) visited_genes.insert(gene);
  return visited_genes.size() == genes.size();
}

Study make_random_study(RandomStream& random) {
  Study study = make_study_from_predicate(40, 60, [&](std::size_t gene, std::size_t sample) {
    return random.draw_uniform() < (gene % 3 == sample % 3 ? 3.0 : 0.5) / double(gene + 4);
  });
  set_cancer_types(study, 3, [](std::size_t sample) { return sample < 4 ? Cohort::no_type : int(sample % 3); });
  study.networks.push_back({"net", {}, make_network(40, draw_random_edges(40, 250, random))});
  study.references.push_back({"known", draw_random_genes(40, 12, random)});
  GeneSetLibrary& library = study.gene_sets.emplace_back(GeneSetLibrary{"sets", {}});
  for (const std::string& name : make_numbered_names("SET", 9))
    library.sets.push_back({name, draw_random_genes(40, 2 + random.draw_below(9), random), {}});
  return study;
}

std::vector<Genes> make_random_modules(std::size_t module_count, RandomStream& random) {
  std::vector<Genes> modules(module_count);
  for (Genes& module : modules) module = draw_random_genes(30, 1 + random.draw_below(6), random);
  return modules;
}

TEST_CASE("module measures and DMSS follow their formulas") {
  RandomStream random{1, "measures", GENERATE(range(0U, 10U))};
  const Study study = make_random_study(random);
  const auto modules = make_random_modules(1 + random.draw_below(4), random);
  const Tables tables = score_modules(study, modules);
  const Table& table = tables.at("modules");

  double gene_count = 0;
  for (const Genes& module : modules) gene_count += double(module.size());
  double exclusivity = 0, coverage = 0, weight_sum = 0;
  for (std::size_t row = 0; row < modules.size(); ++row) {
    const auto covered_count = double(find_naive_covered_samples(study, modules[row]).size());
    double alteration_count = 0;
    int single_sample_gene_count = 0;
    for (const GeneId gene : modules[row]) {
      alteration_count += double(study.cohort.altered[gene].size());
      single_sample_gene_count += int(study.cohort.altered[gene].size() == 1);
    }
    const double mex = alteration_count > 0 ? covered_count / alteration_count : 0;
    CHECK(table.get_integers("module")[row] == to_integer(row + 1));
    CHECK(table.get_gene_lists("genes")[row] == modules[row]);
    CHECK(table.get_reals("coverage")[row] == covered_count / 60);
    CHECK(table.get_reals("mex")[row] == mex);
    CHECK(table.get_integers("single_sample_genes")[row] == single_sample_gene_count);
    CHECK((table.get_integers("connected")[row] == 1) == is_connected_naive(study.networks[0].network, modules[row]));
    const double relative_size = double(modules[row].size()) / gene_count;
    const double weight = modules.size() == 1 ? 1 : 1 - relative_size;
    exclusivity += relative_size * mex;
    coverage += weight * covered_count / 60;
    weight_sum += weight;
  }
  CHECK(tables.at("points").get_reals("dmss")[0] == Approx(exclusivity * coverage / weight_sum));
}

TEST_CASE("CTSS and the tests by cancer type follow their formulas, without the untyped samples") {
  RandomStream random{1, "ctss", GENERATE(range(0U, 10U))};
  const Study study = make_random_study(random);
  const auto modules = make_random_modules(5, random);
  const Tables tables = score_modules(study, modules);

  std::vector<double> fisher_p_values;
  for (const Genes& module : modules) {
    std::set<SampleId> covered = find_naive_covered_samples(study, module);
    std::erase_if(covered, [](SampleId sample) { return to_index(sample) < 4; });
    for (const int type : {0, 1, 2}) {
      const auto hit_count = std::ranges::count_if(covered, [&](SampleId s) { return int(to_index(s) % 3) == type; });
      fisher_p_values.push_back(
          compute_naive_tail(hit_count, 56, std::ranges::count(study.cohort.cancer_type, type), covered.size()));
    }
  }
  const Table& table = tables.at("cancer_types");
  const std::vector<double> stratified_p_values(table.get_reals("p").begin(), table.get_reals("p").end());
  REQUIRE(table.get_row_count() == fisher_p_values.size());
  double ctss = 0;
  for (std::size_t row = 0; row < fisher_p_values.size(); ++row) {
    CHECK(table.get_reals("fisher_p")[row] == Approx(fisher_p_values[row]));
    CHECK(table.get_reals("q")[row] == Approx(compute_naive_q(stratified_p_values[row], stratified_p_values)));
    if (row % 3 == 0)
      ctss -= std::log10(compute_naive_q(
          std::min({fisher_p_values[row], fisher_p_values[row + 1], fisher_p_values[row + 2]}), fisher_p_values));
  }
  CHECK(tables.at("points").get_reals("ctss")[0] == Approx(ctss / 5).margin(1e-12));
}

TEST_CASE("references and gene sets are tested within the universe") {
  RandomStream random{1, "universe", GENERATE(range(0U, 10U))};
  const Study study = make_random_study(random);
  const auto modules = make_random_modules(3, random);
  SolverResult solver_result = make_solver_result(study, {modules});
  const Genes universe = solver_result.universe = make_gene_range(0, 30);
  const Tables tables = score_result(study, solver_result).front();
  const Table& point = tables.at("points");

  Genes selected_genes;
  for (const Genes& module : modules) selected_genes.insert(selected_genes.end(), module.begin(), module.end());
  sort_unique(selected_genes);
  Genes frequent_genes = universe;
  std::ranges::stable_sort(frequent_genes, std::greater{},
                           [&](GeneId gene) { return study.cohort.get_frequency(gene); });
  frequent_genes.resize(selected_genes.size());
  const Genes& reference_genes = study.references[0].genes;
  const std::size_t hit_count = count_shared_genes(selected_genes, reference_genes);
  const double precision = double(hit_count) / double(selected_genes.size());
  const double recall = double(hit_count) / double(count_shared_genes(universe, reference_genes));
  CHECK(point.get_integers("genes")[0] == to_integer(selected_genes.size()));
  CHECK(point.get_integers("known_hits")[0] == to_integer(hit_count));
  CHECK(point.get_integers("known_hits_by_frequency")[0] ==
        to_integer(count_shared_genes(frequent_genes, reference_genes)));
  CHECK(point.get_reals("known_precision")[0] == precision);
  CHECK(point.get_reals("known_recall")[0] == recall);
  CHECK(point.get_reals("known_f1")[0] == Approx(hit_count == 0 ? 0 : 2 * precision * recall / (precision + recall)));
  CHECK(
      point.get_reals("known_p")[0] ==
      Approx(compute_naive_tail(hit_count, 30, count_shared_genes(universe, reference_genes), selected_genes.size())));

  const Table& table = tables.at("enrichment");
  for (std::size_t module = 0; module < modules.size(); ++module) {
    std::vector<double> p_values;
    std::map<std::string, double> p_by_overlapping_set;
    for (const Pathway& set : study.gene_sets[0].sets) {
      const std::size_t set_size = count_shared_genes(set.genes, universe);
      const std::size_t overlap = count_shared_genes(set.genes, modules[module]);
      if (set_size > 0) p_values.push_back(compute_naive_tail(overlap, 30, set_size, modules[module].size()));
      if (overlap > 0) p_by_overlapping_set[set.name] = p_values.back();
    }
    CHECK(tables.at("modules").get_integers("sets_sets")[module] == to_integer(p_by_overlapping_set.size()));
    CHECK(std::ranges::count(table.get_integers("module"), to_integer(module + 1)) == std::ssize(p_by_overlapping_set));
    double significant_count = 0;
    for (std::size_t row = 0; row < table.get_row_count(); ++row) {
      if (table.get_integers("module")[row] != to_integer(module + 1)) continue;
      const double p = p_by_overlapping_set.at(table.get_texts("gene_set")[row]);
      CHECK(table.get_reals("p")[row] == Approx(p));
      CHECK(table.get_reals("q")[row] == Approx(compute_naive_q(p, p_values)));
      significant_count += p < 0.05 ? 1 : 0;
    }
    if (!p_by_overlapping_set.empty())
      CHECK(tables.at("modules").get_reals("sets_share_05")[module] ==
            significant_count / double(p_by_overlapping_set.size()));
  }
}

TEST_CASE("a point's scores do not depend on the task's other points") {
  RandomStream random{1, "reuse"};
  Study study = make_random_study(random);
  for (std::size_t sample = 0; sample < 60; ++sample)
    study.survival.push_back({to_sample_id(sample), double(random.draw_below(20)), random.draw_below(3) > 0});
  const auto modules = make_random_modules(4, random);
  const std::vector<Genes> last_point_modules{modules[2], modules[3], modules[0], modules[0]};
  const Tables multi_point_tables =
      score_result(study, make_solver_result(study, {{modules[0], modules[1]}, {}, {modules[2]}, last_point_modules}))
          .back();
  const Tables single_point_tables = score_modules(study, last_point_modules);
  for (const char* name : {"points", "modules", "cancer_types", "survival", "survival_curves"}) {
    REQUIRE(single_point_tables.at(name).get_row_count() > 0);
    REQUIRE(multi_point_tables.at(name).get_row_count() == single_point_tables.at(name).get_row_count());
    for (const Column& column : single_point_tables.at(name).get_columns())
      if (column.name.find("share") == std::string::npos)
        CHECK(multi_point_tables.at(name).find(column.name)->values == column.values);
  }
}

TEST_CASE("a point without modules, a replicate, one cancer type and pairs each get only the applicable scores") {
  RandomStream random{1, "kinds"};
  const Study study = make_random_study(random);
  SolverResult solver_result = make_solver_result(study, {make_random_modules(2, random)});

  const Tables empty_tables = score_modules(study, {});
  CHECK(empty_tables.at("modules").get_row_count() == 0);
  CHECK(empty_tables.at("points").get_reals("dmss")[0] == 0);
  CHECK(empty_tables.at("points").get_reals("known_p")[0] == 1);

  const Tables replicate_tables = score_result(study, solver_result, {{}, 0, Randomization::fixed_margins, 1}).front();
  CHECK(replicate_tables.at("points").find("ctss") != nullptr);
  for (const char* name : {"modules", "cancer_types", "enrichment"}) CHECK_FALSE(replicate_tables.contains(name));

  CHECK(score_result(study, solver_result, {.subcohort = 1}).front().at("points").find("ctss") == nullptr);

  Method method;
  method.result_kind = Method::ResultKind::pairs;
  solver_result.point_results[0].cells = {{"own", 0.5}};
  solver_result.point_results[0].groups[0].cells = {{"correlation", 0.1}};
  solver_result.point_results[0].groups[1].cells = {{"correlation", 0.2}};
  randomize::DatasetFactory dataset_factory{study, 1};
  const Tables pair_tables =
      Scorer{dataset_factory}.score(method, dataset_factory.get_dataset({}), solver_result, false).front();
  CHECK(pair_tables.at("points").get_reals("own")[0] == 0.5);
  CHECK(pair_tables.at("points").find("dmss") == nullptr);
  CHECK(pair_tables.at("pairs").get_reals("correlation")[1] == 0.2);
  CHECK(pair_tables.at("cancer_types").get_integers("rank").back() == 2);
}

TEST_CASE("random gene sets are rarely enriched in a cancer type that only has a higher burden") {
  RandomStream random{1, "burden"};
  std::vector<double> rate(600);
  for (std::size_t sample = 0; sample < 600; ++sample)
    rate[sample] = (sample < 200 ? 0.12 : 0.05) * random.draw_uniform();
  Study study = make_study_from_predicate(
      600, 600, [&](std::size_t, std::size_t sample) { return random.draw_uniform() < rate[sample]; });
  set_cancer_types(study, 3, [](std::size_t sample) { return int(sample / 200); });
  std::vector<std::vector<Genes>> points(200);
  for (auto& modules : points) modules = {draw_random_genes(600, 8, random)};

  int fisher_positive_count = 0, stratified_positive_count = 0;
  for (const Tables& tables : score_result(study, make_solver_result(study, points))) {
    fisher_positive_count += int(tables.at("points").get_reals("ctss")[0] > -std::log10(0.05));
    stratified_positive_count += int(std::ranges::min(tables.at("cancer_types").get_reals("q")) < 0.05);
  }
  CHECK(fisher_positive_count > 180);
  CHECK(stratified_positive_count <= 14);
}

}  // namespace
}  // namespace driversweep::analysis
