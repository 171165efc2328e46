#include "analysis/interactions/gene_alterations.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <ranges>
#include <span>
#include <utility>

#include "driversweep/core/sorted.hpp"

namespace driversweep::analysis {
namespace {

AlteredGene make_altered_gene(const Study& study, const Dataset& dataset, const randomize::BlockMatrix& matrix,
                              GeneId gene) {
  AlteredGene result{gene};
  for (const EventId event : matrix.get_events_by_gene()[gene]) {
    const std::span<const SampleId> samples = (*dataset.event_samples)[event];
    if (samples.empty()) continue;
    const randomize::BlockId block = matrix.get_block(event);
    auto alteration = std::ranges::find(result.alterations, block, &GeneAlteration::block);
    if (alteration == result.alterations.end())
      alteration = result.alterations.insert(alteration, {block, matrix.is_copy_number(block)});
    if (alteration->is_copy_number && study.events[to_index(event)].chromosome == 0)
      alteration->lacks_chromosome = true;
    for (const SampleId sample : samples) alteration->patients.push_back(matrix.get_patients().get_patient(sample));
  }
  for (GeneAlteration& alteration : result.alterations) {
    sort_unique(alteration.patients);
    result.patients.append_range(alteration.patients);
  }
  sort_unique(result.patients);
  return result;
}

/// A max-heap of the altered genes of Study::heat_genes, as the patient count and the negated id.
auto make_candidate_heap(const Study& study, const Cohort& cohort, const randomize::Patients& patients) {
  std::vector<std::pair<std::size_t, std::ptrdiff_t>> candidates;
  std::vector<std::size_t> last_gene_by_patient(patients.size(), cohort.get_gene_count());
  const auto add_candidate = [&](GeneId gene) {
    std::size_t patient_count = 0;
    for (const SampleId sample : cohort.altered[gene])
      if (std::exchange(last_gene_by_patient[to_index(patients.get_patient(sample))], to_index(gene)) != to_index(gene))
        ++patient_count;
    if (patient_count > 0) candidates.emplace_back(patient_count, -static_cast<std::ptrdiff_t>(gene));
  };
  if (study.heat_genes)
    std::ranges::for_each(*study.heat_genes, add_candidate);
  else
    for (std::size_t gene = 0; gene < cohort.get_gene_count(); ++gene) add_candidate(to_gene_id(gene));
  std::ranges::make_heap(candidates);
  return candidates;
}

bool is_redundant_gene(const AlteredGene& gene, std::span<const AlteredGene> selected_genes) {
  const auto calls = std::ranges::find(gene.alterations, true, &GeneAlteration::is_copy_number);
  const std::size_t min_shared_count = (gene.patients.size() + 1) / 2;
  if (calls == gene.alterations.end() || calls->patients.size() < min_shared_count) return false;
  std::vector<SampleId> shared_patients;
  std::size_t match_count = 0;
  for (const AlteredGene& other : selected_genes) {
    const auto other_calls = std::ranges::find(other.alterations, calls->block, &GeneAlteration::block);
    if (other_calls == other.alterations.end() || other_calls->patients.size() < min_shared_count) continue;
    shared_patients.clear();
    std::ranges::set_intersection(calls->patients, other_calls->patients, std::back_inserter(shared_patients));
    if (shared_patients.size() >= min_shared_count && ++match_count == max_genes_per_event) return true;
  }
  return false;
}

}  // namespace

GeneSelection select_frequent_genes(const Study& study, const Dataset& dataset, const randomize::BlockMatrix& matrix,
                                    std::size_t max_count) {
  auto candidates = make_candidate_heap(study, *dataset.cohort, matrix.get_patients());
  const bool selects_all = candidates.size() <= max_count;
  GeneSelection selection;
  for (; !candidates.empty() && selection.genes.size() < max_count; candidates.pop_back()) {
    std::ranges::pop_heap(candidates);
    AlteredGene gene = make_altered_gene(study, dataset, matrix, static_cast<GeneId>(-candidates.back().second));
    if (!selects_all && is_redundant_gene(gene, selection.genes))
      selection.redundant_genes.push_back(gene.gene);
    else
      selection.genes.push_back(std::move(gene));
  }
  std::ranges::sort(selection.genes, {}, &AlteredGene::gene);
  return selection;
}

}  // namespace driversweep::analysis
