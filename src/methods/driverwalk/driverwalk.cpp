#include "methods/driverwalk/driverwalk.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <tuple>

#include "core/variant_classes.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "methods/common/adapter.hpp"
#include "methods/driverwalk/dataset_evidence.hpp"
#include "methods/driverwalk/drivers_table.hpp"
#include "methods/driverwalk/modules.hpp"
#include "methods/driverwalk/ranking.hpp"

namespace driversweep::methods::driverwalk {
namespace {

/// Clustering takes quadratic time and memory, so genes of lower rank join no module.
constexpr std::size_t max_clustered_count = 2500;

std::size_t count_calls(std::span<const RankedGene> ranking, double fdr) {
  return std::ranges::upper_bound(ranking, fdr, {}, &RankedGene::q) - ranking.begin();
}

Driver make_driver(const RankedGene& ranked, const GeneEvidence& evidence, const Study& study, const Cohort& cohort) {
  return {.gene = ranked.gene,
          .name = study.genes[ranked.gene],
          .module_index = std::nullopt,
          .sample_count = cohort.altered[ranked.gene].size(),
          .silent_count = evidence.silent_count,
          .missense_count = evidence.missense_count,
          .truncating_count = evidence.truncating_count,
          .copy_number_count = evidence.copy_number_count,
          .fusion_count = evidence.fusion_count,
          .hotspot_count = evidence.hotspot.patient_count,
          .hotspot_codon = evidence.hotspot.codon,
          .expected_count = evidence.expected_count > 0 ? evidence.expected_count : missing_real,
          .log_bayes_factor = ranked.log_bayes_factor,
          .network_log_odds = ranked.network_log_odds,
          .posterior = ranked.posterior,
          .q = ranked.q};
}

/// `affinities` is indexed by rank, and may cover fewer or more genes than `result.drivers`.
void add_modules(const Eigen::MatrixXf& affinities, std::size_t min_module_size, Result& result) {
  const Eigen::Index count = std::min<Eigen::Index>(affinities.cols(), std::ssize(result.drivers));
  for (const auto& cluster : cluster_by_average_linkage(affinities.topLeftCorner(count, count), min_module_affinity)) {
    if (cluster.size() < min_module_size) continue;
    Genes& module = result.modules.emplace_back();
    for (const std::size_t index : cluster) {
      result.drivers[index].module_index = result.modules.size() - 1;
      module.push_back(result.drivers[index].gene);
    }
    std::ranges::sort(module);
  }
}

std::vector<std::string> make_input_notes(const Study& study) {
  std::vector<std::string> notes;
  if (!std::ranges::contains(study.mutations, VariantClass::silent, &Mutation::variant_class))
    notes.emplace_back(
        "The input has no silent mutations, so DriverWalk has less power and cannot check a gene's own background "
        "rate. Include them if you have them.");
  if (std::ranges::all_of(study.mutations, [](const Mutation& record) { return record.codon == 0; }))
    notes.emplace_back(
        "The input has no protein changes, so DriverWalk cannot estimate protein lengths and has less power. Include "
        "the column HGVSp_Short if you have it.");
  if (study.networks.empty())
    notes.emplace_back("With no network, DriverWalk ranks genes by their own evidence and forms no modules.");
  return notes;
}

class DriverWalkSolver final : public BasicSolver<Options, Result> {
 public:
  explicit DriverWalkSolver(const Study& study) : study_{study}, input_notes_{make_input_notes(study)} {}

  BasicSolverResult<Result> solve_points(const Dataset& dataset, std::span<const Options> points,
                                         std::span<const Tables> /*starts*/) override {
    if (points.empty()) return {};
    solve_count_ = 0;
    const std::shared_ptr<const Evidence> evidence = evidence_source_.get_evidence(dataset);
    const std::vector<RankedGene> ranking = get_ranking(dataset, evidence, points);
    const Eigen::MatrixXf affinities = compute_ranked_affinities(dataset, ranking);

    BasicSolverResult<Result> solver_result{
        .point_results = {}, .universe = list_candidates(*evidence), .solve_count = solve_count_};
    for (const Options& point : points) {
      Result& result = solver_result.point_results.emplace_back();
      const std::size_t count = point.k_total ? *point.k_total : count_calls(ranking, point.fdr.value());
      for (const RankedGene& gene : ranking | std::views::take(count))
        result.drivers.push_back(make_driver(gene, evidence->genes[to_index(gene.gene)], study_, *dataset.cohort));
      add_modules(affinities, point.min_module_size, result);
      if (!dataset.is_observed()) continue;
      result.notes = input_notes_;
      if (result.drivers.empty() && !ranking.empty())
        result.notes.push_back(std::format(
            "DriverWalk calls no gene at fdr {:g}. To see the best candidates and their q, cut by rank: --k-total 20",
            point.fdr.value()));
      if (result.drivers.size() > max_clustered_count && !dataset.networks.empty())
        result.notes.push_back(
            std::format("DriverWalk forms modules among the first {} genes only.", max_clustered_count));
    }
    return solver_result;
  }

 private:
  /// The ranking, down to the widest cut of `points`.
  std::vector<RankedGene> get_ranking(const Dataset& dataset, const std::shared_ptr<const Evidence>& evidence,
                                      std::span<const Options> points) {
    RankingDepth depth{affinity_reference_count, 0};
    for (const Options& point : points)
      depth = {std::max(depth.k_total, point.k_total.value_or(0)), std::max(depth.fdr, point.fdr.value_or(0))};
    const double beta = points.front().beta;
    if (!has_observed_ranking(dataset.key)) return compute_ranking(dataset, evidence, beta, depth);
    std::vector<RankedGene>& cached = observed_rankings_[{dataset.key.subcohort, dataset.key.network, beta, depth}];
    if (cached.empty()) cached = compute_ranking(dataset, evidence, beta, depth);
    return cached;
  }

  std::vector<RankedGene> compute_ranking(const Dataset& dataset, const std::shared_ptr<const Evidence>& evidence,
                                          double beta, RankingDepth depth) {
    if (evidence != feature_evidence_ || dataset.key.replicate != feature_replicate_) features_.clear();
    feature_evidence_ = evidence;
    feature_replicate_ = dataset.key.replicate;
    std::vector<const NetworkFeatures*> features;
    for (const std::shared_ptr<const Network>& network : dataset.networks) {
      if (!features_.contains({network, beta})) {
        features_[{network, beta}] = compute_network_features(*evidence, *network, beta);
        ++solve_count_;
      }
      features.push_back(&features_.at({network, beta}));
    }
    return rank_genes(*evidence, features, depth);
  }

  static Eigen::MatrixXf compute_ranked_affinities(const Dataset& dataset, std::span<const RankedGene> ranking) {
    if (dataset.networks.empty()) return {};
    Genes genes;
    for (const RankedGene& ranked : ranking | std::views::take(max_clustered_count)) genes.push_back(ranked.gene);
    return compute_affinities(compute_closeness(genes, dataset.networks), genes, *dataset.cohort);
  }

  const Study& study_;
  std::vector<std::string> input_notes_;
  EvidenceSource evidence_source_{study_};
  std::size_t solve_count_ = 0;
  /// Keyed by cancer type, network, β and depth.
  std::map<std::tuple<std::optional<std::int32_t>, NetworkIndex, double, RankingDepth>, std::vector<RankedGene>>
      observed_rankings_;
  // The tasks of each network and of their combination share the diffusions of one evidence and replicate.
  std::shared_ptr<const Evidence> feature_evidence_;
  std::uint32_t feature_replicate_ = 0;
  std::map<std::pair<std::shared_ptr<const Network>, double>, NetworkFeatures> features_;
};

void validate_study(const Study& study) {
  if (!has_variant_classes(study))
    throw InputError{
        "driverwalk needs mutations with variant classes, such as a MAF's Variant_Classification, and these have none; "
        "give such a file, or use --method mexcowalk"};
}

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& /*options*/) {
  return std::make_unique<DriverWalkSolver>(study);
}

PointResult to_point_result(Result result) {
  PointResult point{.groups = to_gene_groups(std::move(result.modules)),
                    .cells = {{"max_q", result.drivers.empty() ? missing_real : result.drivers.back().q}},
                    .tables = {{std::string{drivers_table_name}, make_drivers_table(result.drivers)}},
                    .notes = std::move(result.notes)};
  for (const Driver& driver : result.drivers)
    if (!driver.module_index) point.ungrouped_genes.push_back(driver.gene);
  std::ranges::sort(point.ungrouped_genes);
  return point;
}

Method make_method() {
  return adapt_method(
      {.name = "driverwalk",
       .title = "DriverWalk",
       .citation = "DriverWalk is driversweep's own method and has not been peer reviewed; cite driversweep.",
       .inputs = {.networks = NetworkUse::each_and_combined,
                  .uses_mutation_records = true,
                  .uses_hypermutated_samples = true},
       .randomizations = randomize::list_randomizations(),
       .validate_study = validate_study,
       .detail_tables = {drivers_table_name},
       .format_details = format_drivers},
      make_solver,
      {bind_option(
           &Options::beta,
           {.name = "beta", .help = "Restart probability of the random walk", .maximum = 1, .is_open_range = true}),
       bind_option(&Options::k_total, {.name = "k_total",
                                       .help = "Cut after this many genes",
                                       .stage = Stage::point,
                                       .role = Role::size_limit,
                                       .minimum = 1,
                                       .maximum = 1e6,
                                       .alternative_group = "cut"}),
       bind_option(&Options::fdr, {.name = "fdr",
                                   .help = "Cut at this false discovery rate",
                                   .stage = Stage::point,
                                   .role = Role::threshold,
                                   .maximum = 1,
                                   .is_open_range = true,
                                   .alternative_group = "cut"}),
       bind_option(&Options::min_module_size, {.name = "min_module_size",
                                               .help = "Minimum number of genes in a module",
                                               .stage = Stage::point,
                                               .minimum = 2,
                                               .maximum = 1e6})});
}

}  // namespace driversweep::methods::driverwalk
