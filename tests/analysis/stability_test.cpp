#include <algorithm>
#include <iterator>

#include "analysis/analyse.hpp"
#include "analysis/observed.hpp"
#include "core/gene_union.hpp"
#include "methods/registry.hpp"
#include "support/catch.hpp"
#include "support/scored_study.hpp"

namespace driversweep::analysis {
namespace {

/// The sum over all gene pairs of the product of the pair's occurrence counts in `first` and in `second`.
double count_naive_common_pairs(const std::vector<Genes>& first, const std::vector<Genes>& second) {
  double pair_count = 0;
  for (const Genes& a : first)
    for (const Genes& b : second)
      for (const GeneId first_gene : a)
        for (const GeneId second_gene : a)
          pair_count += int(first_gene < second_gene && std::ranges::binary_search(b, first_gene) &&
                            std::ranges::binary_search(b, second_gene));
  return pair_count;
}

/// Point i has beta 0.4, 0.5 or 0.6 by i / 2, and k_total 100 or 200 by i % 2.
MemorySource make_six_point_results(const std::vector<std::vector<Genes>>& modules_by_point) {
  Tables tables;
  for (std::size_t point = 0; point < modules_by_point.size(); ++point) {
    const Row coordinates{{"method", "mexcowalk"},
                          {"cohort", "all"},
                          {"network", "any"},
                          {"min_confidence", missing_real},
                          {"replicate", to_integer(0)},
                          {"beta", std::array{0.4, 0.5, 0.6}.at(point / 2)},
                          {"k_total", to_integer(100 + 100 * (point % 2))},
                          {"point", to_integer(point)}};
    tables["points"].add_row(coordinates);
    for (const Genes& module : modules_by_point[point]) {
      Row row = coordinates;
      row.emplace_back("genes", module);
      tables["modules"].add_row(std::move(row));
    }
  }
  return MemorySource{std::move(tables)};
}

TEST_CASE("each point is compared with the baseline at its cut, whether or not modules overlap") {
  RandomStream random{GENERATE(range(0U, 10U)), "stability"};
  const Study study = testing::make_study_from_predicate(30, 4, [](std::size_t, std::size_t) { return true; });
  std::vector<std::vector<Genes>> modules_by_point(6);
  for (std::vector<Genes>& modules : modules_by_point)
    std::generate_n(std::back_inserter(modules), 1 + random.draw_below(3),
                    [&] { return testing::draw_random_genes(30, 2 + random.draw_below(8), random); });
  const MemorySource results = make_six_point_results(modules_by_point);
  const Table stability = analyse_results(results, study, methods::get_methods()).at("stability");

  for (std::size_t point = 0; point < modules_by_point.size(); ++point) {
    const std::vector<Genes>& point_modules = modules_by_point[point];
    const std::vector<Genes>& baseline = modules_by_point[point % 2];
    CHECK(std::ranges::equal(read_point_rows(results, "modules", point).get_gene_lists("genes"), point_modules));
    CHECK(stability.get_integers("baseline_point")[point] == to_integer(point % 2));
    Genes added_genes;
    std::ranges::set_difference(compute_union(point_modules), compute_union(baseline), std::back_inserter(added_genes));
    CHECK(stability.get_reals("gene_change")[point] ==
          double(added_genes.size()) / double(compute_union(point_modules).size()));
    const double common_pair_count = count_naive_common_pairs(point_modules, baseline);
    CHECK(stability.get_reals("module_agreement")[point] ==
          common_pair_count / (count_naive_common_pairs(point_modules, point_modules) +
                               count_naive_common_pairs(baseline, baseline) - common_pair_count));
  }
}

}  // namespace
}  // namespace driversweep::analysis
