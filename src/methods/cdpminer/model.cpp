#include "methods/cdpminer/model.hpp"

#include <format>

namespace driversweep::methods::cdpminer {

Model::Model(const Study& study, const Dataset& dataset, const Options& options)
    : ablation{options.ablation},
      selection{select_genes_and_pathways(
          study.pathway_inputs, *dataset.observed_cohort, *dataset.network,
          {.top_gene_count = options.top_gene_count, .uses_topology = ablation != Ablation::topology})},
      overlap{selection, study.copy_number, dataset.observed_samples},
      links{selection.pathways.size()} {
  for (const SelectedPathway& pathway : selection.pathways)
    pathway_names.push_back(study.pathway_inputs.pathways[pathway.input_index].name);
  for (const auto& [a, b] : selection.links) links[{a, b}] = 1;
}

Result Model::make_result(std::string_view title, std::span<const Pair> pairs, const PairTable& link_terms,
                          const DriverScores& scores, const ChoiceOptions& options,
                          PairCorrelations& correlations) const {
  Result result;
  for (const Pair pair : pairs)
    result.pairs.push_back({.pathway_a = pathway_names[pair.a],
                            .pathway_b = pathway_names[pair.b],
                            .genes_a = selection.collect_genes(pair.a),
                            .genes_b = selection.collect_genes(pair.b),
                            .link_term = link_terms[pair],
                            .coverage_term = options.alpha * scores.coverage[pair],
                            .driver_term = options.beta * scores.driver[pair],
                            .correlation = correlations(pair)});
  if (pairs.size() < options.pair_count)
    result.notes.push_back(
        std::format("{} found {} of {} pairs: pairs are disjoint, and only {} of the pathways contain a selected gene.",
                    title, pairs.size(), options.pair_count, pathway_names.size()));
  return result;
}

Multiplex Model::build_multiplex(const Study& study, const Dataset& dataset) const {
  const bool has_embedding = ablation != Ablation::embedding;
  Multiplex result = make_multiplex(study.pathway_inputs, *dataset.network, selection,
                                    {.includes_rnas = has_embedding && ablation != Ablation::rna,
                                     .includes_attributes = has_embedding && ablation != Ablation::attributes});
  if (has_embedding) return result;
  return {{std::move(result.relations.back())}, {}};
}

}  // namespace driversweep::methods::cdpminer
