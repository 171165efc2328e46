#include "methods/hierarchical_hotnet/hierarchical_hotnet.hpp"

#include <algorithm>
#include <format>
#include <optional>
#include <tuple>

#include "core/connectivity.hpp"
#include "driversweep/core/error.hpp"
#include "methods/common/heat_solver.hpp"
#include "methods/common/hotnet_consensus.hpp"
#include "methods/common/hotnet_solver.hpp"
#include "methods/hierarchical_hotnet/cluster_growth.hpp"
#include "methods/hierarchical_hotnet/hotnet_beta.hpp"
#include "methods/hierarchical_hotnet/shared_diffusion.hpp"
#include "randomize/shuffles.hpp"

namespace driversweep::methods::hierarchical_hotnet {
namespace {

constexpr std::string_view growth_table_name = "permuted_growth";

/// The shared diffusion takes time in proportion to genes × edges.
void validate_networks(const Study& study) {
  constexpr std::size_t max_gene_count = 100'000;
  constexpr std::size_t max_edge_count = 10'000'000;
  for (const auto& [name, min_confidence, network] : study.networks) {
    const std::size_t gene_count =
        randomize::filter_genes(network.get_gene_count(), [&](GeneId gene) { return network.contains(gene); }).size();
    if (gene_count > max_gene_count || network.get_edge_count() > max_edge_count)
      throw InputError{std::format(
          "network \"{}\" has {} genes and {} edges, and the limits of Hierarchical HotNet are {} genes and {} edges; "
          "use a smaller network or a higher min_confidence",
          name, gene_count, network.get_edge_count(), max_gene_count, max_edge_count)};
  }
}

std::vector<GrowthCurve> read_permuted_growth(std::span<const Tables> starts) {
  std::vector<GrowthCurve> permutations(starts.size());
  for (std::size_t start_index = 0; start_index < starts.size(); ++start_index) {
    const auto iterator = starts[start_index].find(growth_table_name);
    if (iterator == starts[start_index].end() || iterator->second.get_row_count() == 0) continue;
    const auto heights = iterator->second.get_reals("height");
    const auto sizes = iterator->second.get_integers("size");
    permutations[start_index] = {{heights.begin(), heights.end()}, {sizes.begin(), sizes.end()}};
  }
  return permutations;
}

class HierarchicalHotNet final : public HotNetSolver {
 public:
  using HotNetSolver::HotNetSolver;

  Tables run_start(const Dataset& dataset, const Options& options, std::uint32_t index) override {
    SharedState& state = get_shared_state(dataset, options);
    if (state.bin_size != options.bin_size) {
      const Network& network = get_largest_component(dataset);
      const Network scored_network = make_network(network.get_gene_count(), get_induced_edges(network, state.genes));
      const std::vector<Genes> components = find_connected_components(scored_network);
      state.bins =
          randomize::bin_by_degree(scored_network, components.empty() ? Genes{} : components.front(), options.bin_size);
      state.bin_size = options.bin_size;
    }
    RandomStream random = make_random_stream("hierarchical_hotnet/heat", index);
    GrowthCurve growth = compute_cluster_growth(state.diffusion.compute_merges(randomize::apply_relabelling(
        dataset.heat, randomize::shuffle_within_bins(state.bins, dataset.network->get_gene_count(), random))));
    return {{std::string{growth_table_name},
             Table{{{"height", std::move(growth.heights)}, {"size", std::move(growth.sizes)}}}}};
  }

 private:
  /// What all hierarchies of one network, β and set of permutable genes have in common.
  struct SharedState {
    std::shared_ptr<const Network> network;
    double beta;
    Genes genes;
    SharedDiffusion diffusion;
    std::optional<std::size_t> bin_size{};  ///< That of `bins`.
    std::vector<Genes> bins{};
  };

  SharedState& get_shared_state(const Dataset& dataset, const Options& options) {
    const double beta = get_beta(dataset, options);
    const Genes genes = get_permutable_genes(dataset);
    if (!state_ || std::tie(state_->network, state_->beta, state_->genes) != std::tie(dataset.network, beta, genes)) {
      state_.reset();  // Frees its memory first.
      state_.emplace(dataset.network, beta, genes, SharedDiffusion{get_largest_component(dataset), beta, genes});
    }
    return *state_;
  }

  [[nodiscard]] std::size_t get_default_module_size() const override { return 2; }

  double get_beta(const Dataset& dataset, const Options& options) override {
    if (options.beta) return *options.beta;
    if (balanced_network_ != dataset.network) {
      balanced_beta_ = find_balanced_beta(get_largest_component(dataset));
      balanced_network_ = dataset.network;
    }
    return balanced_beta_;
  }

  CutSelection choose_cut(const Dataset& dataset, const Options& options, diffusion::Diffusion& diffusion,
                          std::span<const Tables> starts) override {
    const std::vector<GrowthCurve> permutations = read_permuted_growth(starts);
    const ExpectedSize expected{permutations};
    const std::int64_t min_largest_size = to_integer(options.min_largest_size);
    const GrowthCurve growth =
        compute_cluster_growth(get_shared_state(dataset, options).diffusion.compute_merges(dataset.heat));
    const SizeRatio observed = find_max_size_ratio(growth, expected, min_largest_size);

    CutSelection choice;
    choice.evidence.size_ratio_test = {observed.ratio, compute_size_ratio_p(growth, permutations, min_largest_size)};
    if (observed.size == 0) {
      choice.evidence.notes.push_back(std::format(
          "Hierarchical HotNet found no cluster of {} genes at any height; lower min_largest_size to see smaller ones.",
          min_largest_size));
      return choice;
    }
    choice.evidence.size_ratio_test->expected_size = observed.expected_size;
    // The hierarchy selects the step; a PETSc solve gives its exact height.
    const graph::CutRule step_rule{.limit = static_cast<std::size_t>(observed.size - 1),
                                   .measure = graph::CutRule::Measure::largest_module,
                                   .min_size = 2};
    choice.delta = graph::compute_cuts(diffusion, {&step_rule, 1}).front().delta;
    return choice;
  }

  std::shared_ptr<const Network> balanced_network_;
  double balanced_beta_ = 0;
  std::optional<SharedState> state_;
};

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& options) {
  return std::make_unique<HeatSolver<Options, Result>>(study, std::make_unique<HierarchicalHotNet>(study, options));
}

Method make_method() {
  auto bindings = make_hotnet_parameters("Restart probability of the diffusion; unless given, chosen for the network");
  bindings.push_back(bind_option(
      &Options::bin_size, {.name = "bin_size",
                           .help = "Scores are permuted within bins of at least this many genes of similar degree",
                           .stage = Stage::start,
                           .minimum = 2,
                           .maximum = 1e6}));
  bindings.push_back(
      bind_option(&Options::min_largest_size, {.name = "min_largest_size",
                                               .help = "A chosen cut has a cluster of at least this many genes",
                                               .minimum = 2,
                                               .maximum = 1e6}));
  return adapt_method(
      {.name = "hierarchical_hotnet",
       .title = "Hierarchical HotNet",
       .citation = "Reyna MA, Leiserson MDM, Raphael BJ. Hierarchical HotNet: identifying hierarchies of altered "
                   "subnetworks. Bioinformatics, 2018.",
       .inputs = {.networks = NetworkUse::each},
       .randomizations = randomize::list_randomizations(),
       .validate_study = validate_networks,
       .compute_consensus = compute_hierarchical_hotnet_consensus,
       .requires_mutation_records = has_selection_heat},
      make_solver, bindings, get_hotnet_start_count);
}

}  // namespace driversweep::methods::hierarchical_hotnet
