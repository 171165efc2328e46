#include "methods/cdpathway/cdpathway.hpp"

#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "methods/cdpathway/factorization.hpp"
#include "methods/cdpminer/model.hpp"
#include "methods/cdpminer/pair_details.hpp"
#include "methods/common/adapter.hpp"

namespace driversweep::methods::cdpathway {
namespace {

/// The time of the factorization is cubic in the pathway count.
constexpr std::ptrdiff_t max_pathway_count = 4'000;

/// What the replicates share with the observed dataset.
struct FactorizedModel {
  FactorizedModel(const Study& study, const Dataset& dataset, const Options& options)
      : model{study, dataset, {.ablation = cdpminer::Ablation::topology, .top_gene_count = options.top_gene_count}},
        link_terms{reconstruct_links(model.selection, compute_driver_weights(model.selection, *dataset.observed_cohort),
                                     study.pathway_inputs.mirnas, options.dimension_count)} {
    cdpminer::scale_to_unit_range(link_terms.get_values());
  }

  cdpminer::Model model;
  cdpminer::PairTable link_terms;
};

/// D_a + D_b scaled to [0, 1], where D_p is the sum of the driver weights of pathway p. The coverage scores are 0.
cdpminer::DriverScores compute_pair_scores(const cdpminer::Selection& selection, const Cohort& cohort) {
  const std::vector<double> weights = compute_driver_weights(selection, cohort);
  const std::size_t pathway_count = selection.pathways.size();
  std::vector<double> sums(pathway_count);
  for (std::size_t pathway = 0; pathway < pathway_count; ++pathway)
    for (const cdpminer::Member& member : selection.pathways[pathway].members) sums[pathway] += weights[member.gene];
  cdpminer::DriverScores scores{cdpminer::PairTable{pathway_count}, cdpminer::PairTable{pathway_count}};
  cdpminer::for_each_pair(pathway_count,
                          [&](cdpminer::Pair pair) { scores.driver[pair] = sums[pair.a] + sums[pair.b]; });
  cdpminer::scale_to_unit_range(scores.driver.get_values());
  return scores;
}

class CdpathwaySolver final : public BasicSolver<Options, Result> {
 public:
  explicit CdpathwaySolver(const Study& study) : study_{study} {}

  BasicSolverResult<Result> solve_points(const Dataset& dataset, std::span<const Options> points,
                                         std::span<const Tables> /*starts*/) override {
    if (points.empty()) return {};
    const auto& [model, link_terms] = get_or_create_model(dataset, points.front());
    const cdpminer::DriverScores scores = compute_pair_scores(model.selection, *dataset.cohort);
    cdpminer::PairCorrelations correlations{model.selection, *dataset.cohort, model.overlap};
    BasicSolverResult<Result> result{{}, model.selection.genes};
    for (const Options& point : points) {
      const cdpminer::ChoiceOptions options{0, point.beta, point.pair_count};
      result.point_results.push_back(model.make_result("CDPathway", choose_pairs(link_terms, scores, options),
                                                       link_terms, scores, options, correlations));
    }
    return result;
  }

 private:
  using ModelKey = std::tuple<std::optional<std::int32_t>, NetworkIndex, std::size_t, std::size_t>;

  const FactorizedModel& get_or_create_model(const Dataset& dataset, const Options& options) {
    const ModelKey key{dataset.key.subcohort, dataset.key.network, options.top_gene_count, options.dimension_count};
    // Replicates of different options are interleaved, so several models are cached.
    constexpr std::size_t max_cached_pair_count = 10'000'000;
    if (!models_.empty() && !models_.contains(key) &&
        models_.size() * models_.begin()->second.link_terms.get_values().size() > max_cached_pair_count)
      models_.erase(models_.begin());
    return models_.try_emplace(key, study_, dataset, options).first->second;
  }

  const Study& study_;
  std::map<ModelKey, FactorizedModel> models_;
};

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& /*options*/) {
  return std::make_unique<CdpathwaySolver>(study);
}

Method make_method() {
  return adapt_method(
      {.name = "cdpathway",
       .title = "CDPathway",
       .citation = "Wang J, Yang Z, Domeniconi C, Zhang X, Yu G. Cooperative driver pathway discovery via fusion of "
                   "multi-relational data of genes, miRNAs and pathways. Briefings in Bioinformatics, 2020.",
       .result_kind = Method::ResultKind::pairs,
       .inputs = {.networks = NetworkUse::each, .uses_pathways = true},
       .randomizations = {Randomization::stratified_permutation, Randomization::fixed_margins,
                          Randomization::bootstrap},
       .validate_study =
           [](const Study& study) { cdpminer::validate_pathways(study, "CDPathway", "cdpathway", max_pathway_count); },
       .detail_tables = {"pairs", "significance"},
       .format_details = cdpminer::format_pair_details},
      make_solver,
      {bind_option(&Options::beta, {.name = "beta",
                                    .help = "Weight of the two pathways' driver weights",
                                    .stage = Stage::point,
                                    .maximum = 1e6}),
       bind_option(&Options::top_gene_count, {.name = "top_genes",
                                              .help = "Number of most frequently altered genes to retain",
                                              .minimum = 1,
                                              .maximum = 1e5}),
       bind_option(&Options::pair_count, {.name = "pairs",
                                          .help = "Number of pathway pairs to report",
                                          .stage = Stage::point,
                                          .minimum = 1,
                                          .maximum = 1e4}),
       bind_option(&Options::dimension_count,
                   {.name = "dimensions", .help = "Rank of the factorization", .minimum = 1, .maximum = 1024})});
}

}  // namespace driversweep::methods::cdpathway
