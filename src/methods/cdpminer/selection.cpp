#include "methods/cdpminer/selection.hpp"

#include <algorithm>
#include <format>
#include <functional>

#include "driversweep/core/error.hpp"
#include "driversweep/core/sorted.hpp"
#include "methods/cdpminer/crosstalk.hpp"
#include "methods/cdpminer/importance.hpp"
#include "methods/cdpminer/ranking.hpp"

namespace driversweep::methods::cdpminer {
namespace {

Genes find_most_frequent_genes(const Cohort& cohort, std::size_t max_count) {
  Genes genes;
  for (const std::size_t gene : find_top_positive_indices(compute_weighted_frequencies(cohort), max_count))
    genes.push_back(to_gene_id(gene));
  sort_unique(genes);
  return genes;
}

std::vector<Member> select_members(const Pathway& pathway, const Selection& selection, bool uses_topology) {
  const std::vector<double> scores =
      uses_topology ? compute_importance(pathway) : std::vector<double>(pathway.genes.size(), 1);
  std::vector<Member> members;
  for (std::size_t index = 0; index < scores.size(); ++index)
    if (const auto gene = selection.find_gene_index(pathway.genes[index]); gene && scores[index] > 0)
      members.push_back({*gene, scores[index]});
  std::ranges::stable_sort(members, std::greater{}, &Member::importance);
  const double max_importance = members.empty() ? 1 : members.front().importance;
  for (Member& member : members) member.importance /= max_importance;
  return members;
}

Relation find_pathway_links(const std::vector<SelectedPathway>& selected_pathways, const PathwayInputs& inputs,
                            const Network& network) {
  if (inputs.pathway_network.empty()) {
    std::vector<Genes> gene_sets;
    gene_sets.reserve(selected_pathways.size());
    for (const SelectedPathway& pathway : selected_pathways)
      gene_sets.push_back(inputs.pathways[pathway.input_index].genes);
    return infer_crosstalk_links(gene_sets, network);
  }
  std::vector<std::optional<std::uint32_t>> selected_indices(inputs.pathways.size());
  for (std::uint32_t index = 0; index < selected_pathways.size(); ++index)
    selected_indices[selected_pathways[index].input_index] = index;
  Relation links;
  for (const auto& [a, b] : inputs.pathway_network)
    if (a != b && selected_indices[a] && selected_indices[b])
      links.emplace_back(*selected_indices[a], *selected_indices[b]);
  return links;
}

}  // namespace

void validate_pathways(const Study& study, std::string_view title, std::string_view section, std::ptrdiff_t max_count) {
  const std::vector<Pathway>& pathways = study.pathway_inputs.pathways;
  if (pathways.empty())
    throw InputError{
        std::format("{} needs pathways; set --pathways, or `pathways` under [{}], to a GMT file or a table of edges",
                    title, section)};
  const auto is_altered = [&](const Pathway& pathway) {
    return std::ranges::any_of(pathway.genes, [&](GeneId gene) { return !study.cohort.altered[gene].empty(); });
  };
  const std::ptrdiff_t altered_count = std::ranges::count_if(pathways, is_altered);
  if (altered_count > max_count)
    throw InputError{
        std::format("{} pathways have an altered gene, and the limit of {} is {}; use a smaller collection, such as "
                    "KEGG or Reactome",
                    altered_count, title, max_count)};
  if (altered_count < 2)
    throw InputError{
        std::format("{} needs two pathways with an altered gene, and has {} among {}; use the same gene "
                    "identifiers in the pathways and the mutations",
                    title, altered_count, pathways.size())};
}

std::vector<double> compute_weighted_frequencies(const Cohort& cohort) {
  const std::vector<std::uint32_t> burden = compute_burdens(cohort);
  std::vector<double> frequency(cohort.get_gene_count());
  for (std::size_t gene = 0; gene < frequency.size(); ++gene)
    for (const SampleId sample : cohort.altered[to_gene_id(gene)]) frequency[gene] += 1.0 / burden[to_index(sample)];
  return frequency;
}

Genes Selection::collect_genes(std::uint32_t pathway) const {
  Genes members;
  for (const Member& member : pathways[pathway].members) members.push_back(genes[member.gene]);
  sort_unique(members);
  return members;
}

std::optional<std::uint32_t> Selection::find_gene_index(GeneId gene) const {
  const auto iterator = std::ranges::lower_bound(genes, gene);
  if (iterator == genes.end() || *iterator != gene) return std::nullopt;
  return static_cast<std::uint32_t>(iterator - genes.begin());
}

Selection select_genes_and_pathways(const PathwayInputs& inputs, const Cohort& cohort, const Network& network,
                                    const SelectionOptions& options) {
  Selection selection;
  selection.genes = find_most_frequent_genes(cohort, options.top_gene_count);
  for (std::uint32_t input_index = 0; input_index < inputs.pathways.size(); ++input_index) {
    std::vector<Member> members = select_members(inputs.pathways[input_index], selection, options.uses_topology);
    if (!members.empty()) selection.pathways.push_back({input_index, std::move(members)});
  }
  selection.links = find_pathway_links(selection.pathways, inputs, network);
  return selection;
}

}  // namespace driversweep::methods::cdpminer
