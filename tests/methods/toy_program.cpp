// The driversweep program with one additional method, which uses no network.
#include <algorithm>
#include <ranges>

#include "cli/program.hpp"
#include "methods/common/adapter.hpp"
#include "methods/registry.hpp"
#include "randomize/gene_lists.hpp"

namespace driversweep::methods::toy {

struct Options {
  std::size_t min_samples = 1;
  std::size_t gene_limit = 4;
};

/// One module: the `gene_limit` most frequently altered genes.
struct Result {
  Genes genes;
};

PointResult to_point_result(Result result) { return {.groups = to_gene_groups({std::move(result.genes)})}; }

namespace {

class ToySolver final : public BasicSolver<Options, Result> {
 public:
  BasicSolverResult<Result> solve_points(const Dataset& dataset, std::span<const Options> points,
                                         std::span<const Tables> /*starts*/) override {
    const auto count_samples = [&](GeneId gene) { return dataset.cohort->altered[gene].size(); };
    BasicSolverResult<Result> result;
    result.universe = randomize::filter_genes(dataset.cohort->get_gene_count(), [&](GeneId gene) {
      return count_samples(gene) >= points.front().min_samples;
    });
    Genes ranking = result.universe;
    std::ranges::stable_sort(ranking, std::greater{}, count_samples);
    for (const Options& point : points) {
      Genes genes{std::from_range, ranking | std::views::take(point.gene_limit)};
      std::ranges::sort(genes);
      result.point_results.push_back({std::move(genes)});
    }
    return result;
  }
};

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& /*study*/, const SolverOptions& /*options*/) {
  return std::make_unique<ToySolver>();
}

Method make_method() {
  return adapt_method({.name = "toy",
                       .title = "Toy",
                       .citation = "None",
                       .randomizations = {Randomization::stratified_permutation, Randomization::fixed_margins,
                                          Randomization::rewire_network, Randomization::bootstrap}},
                      make_solver,
                      {bind_option(&Options::min_samples,
                                   {.name = "toy_samples", .help = "Minimum sample count of a gene", .minimum = 1}),
                       bind_option(&Options::gene_limit, {.name = "toy_limit",
                                                          .help = "Number of genes in the module",
                                                          .stage = Stage::point,
                                                          .role = Role::size_limit,
                                                          .minimum = 2})});
}

}  // namespace
}  // namespace driversweep::methods::toy

int main(int argc, char** argv) {
  driversweep::methods::register_method(driversweep::methods::toy::make_method());
  return driversweep::cli::run_program(argc, argv);
}
