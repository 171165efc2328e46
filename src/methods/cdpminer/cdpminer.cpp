#include "methods/cdpminer/cdpminer.hpp"

#include <array>

#include "core/gene_union.hpp"
#include "methods/cdpminer/pair_details.hpp"
#include "methods/cdpminer/selection.hpp"
#include "methods/common/adapter.hpp"

namespace driversweep::methods::cdpminer {
namespace {

/// Memory is quadratic in the pathway count.
constexpr std::ptrdiff_t max_pathway_count = 10'000;

std::vector<OptionBinding<Options>> bind_parameters() {
  const auto bind_weight = [](double Options::* member, std::string_view name, Stage stage, std::string_view help) {
    return bind_option(member, {.name = name, .help = help, .stage = stage, .maximum = 1e6, .is_always_stored = true});
  };
  const auto bind_count = [](auto member, std::string_view name, Stage stage, double maximum, std::string_view help) {
    return bind_option(member, {.name = name, .help = help, .stage = stage, .minimum = 1, .maximum = maximum});
  };
  return {
      bind_weight(&Options::alpha, "alpha", Stage::point, "Weight of the samples in which both pathways are altered"),
      bind_weight(&Options::beta, "beta", Stage::point, "Weight of the two pathways' own driver scores"),
      bind_weight(&Options::lambda, "lambda", Stage::start, "Weight of the pathway network in the embedding's loss"),
      bind_option(&Options::ablation, {.name = "without",
                                       .help = "The component of the method to omit",
                                       .stage = Stage::start,
                                       .choices = {"none", "topology", "rna", "attributes", "embedding"},
                                       .is_always_stored = true}),
      bind_option(&Options::shared_genes,
                  {.name = "shared_genes",
                   .help = "Whether a gene or copy-number event that both pathways hold counts as altering both",
                   .choices = {"exclude", "count"}}),
      bind_count(&Options::top_gene_count, "top_genes", Stage::start, 1e5,
                 "Number of most frequently altered genes to retain"),
      bind_count(&Options::pair_count, "pairs", Stage::point, 1e4, "Number of pathway pairs to report"),
      bind_count(&Options::dimension_count, "dimensions", Stage::start, 1024, "Length of each node's vector"),
      bind_count(&Options::layer_count, "layers", Stage::start, 32, "Layers that make each node's vector"),
      bind_count(&Options::epoch_count, "epochs", Stage::start, 1e6, "Training steps of each start"),
      bind_count(&Options::start_count, "starts", Stage::task, 1e4, "Random starts whose embeddings are averaged"),
  };
}

std::uint32_t get_required_start_count(const Options& point) {
  return point.ablation == Ablation::embedding ? 0 : point.start_count;
}

}  // namespace

PointResult to_point_result(Result result) {
  PointResult point{.groups = {}, .notes = std::move(result.notes)};
  for (const PathwayPair& pair : result.pairs)
    point.groups.push_back({compute_union(std::array{pair.genes_a, pair.genes_b}),
                            {{"pathway_a", pair.pathway_a},
                             {"pathway_b", pair.pathway_b},
                             {"weight", pair.link_term + pair.coverage_term + pair.driver_term},
                             {"link_term", pair.link_term},
                             {"coverage_term", pair.coverage_term},
                             {"driver_term", pair.driver_term},
                             {"correlation", pair.correlation},
                             {"stability", pair.stability},
                             {"genes_a", pair.genes_a},
                             {"genes_b", pair.genes_b}}});
  return point;
}

Method make_method() {
  return adapt_method(
      {.name = "cdpminer",
       .title = "CDPMiner",
       .citation = "Wang J, Chen X, Wu Z, Guo M, Yu G. Cooperative driver pathways discovery by multiplex network "
                   "embedding. Briefings in Bioinformatics 24(3), bbad112, 2023.",
       .result_kind = Method::ResultKind::pairs,
       .inputs = {.networks = NetworkUse::each, .uses_pathways = true},
       .randomizations = {Randomization::stratified_permutation, Randomization::fixed_margins,
                          Randomization::bootstrap},
       .validate_study =
           [](const Study& study) { validate_pathways(study, "CDPMiner", "cdpminer", max_pathway_count); },
       .detail_tables = {"pairs", "significance"},
       .format_details = format_pair_details},
      make_solver, bind_parameters(), get_required_start_count);
}

}  // namespace driversweep::methods::cdpminer
