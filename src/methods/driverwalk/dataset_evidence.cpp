#include "methods/driverwalk/dataset_evidence.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/cohort_names.hpp"
#include "driversweep/core/sorted.hpp"

namespace driversweep::methods::driverwalk {
namespace {

/// The maximum neutral frequency of an event where the median is no background: the input lists only recurrent peaks,
/// or fewer than `min_background_gene_count` genes.
constexpr double preselected_neutral_frequency = 0.01;
constexpr std::ptrdiff_t min_background_gene_count = 100;

Consequence to_consequence(VariantClass variant_class) {
  switch (variant_class) {
    case VariantClass::silent:
      return Consequence::silent;
    case VariantClass::unknown:
    case VariantClass::missense:
      return Consequence::missense;
    case VariantClass::in_frame:
      return Consequence::in_frame;
    case VariantClass::frameshift:
      return Consequence::frameshift;
    case VariantClass::nonsense:
    case VariantClass::splice_site:
    case VariantClass::nonstop:
    case VariantClass::start_loss:
      return Consequence::nonsense;
  }
  std::unreachable();
}

/// Maps the samples of a study to the patients of one dataset.
struct PatientMap {
  std::vector<std::optional<std::uint32_t>> indices;  ///< By sample of the study; empty if it is not in the dataset.
  std::size_t patient_count = 0;
};

PatientMap map_patients(const Study& study, const Dataset& dataset, bool is_resampled) {
  std::vector<SampleId> samples = dataset.observed_samples;
  if (is_resampled) {
    samples.clear();
    for (const SampleId source : dataset.source_samples) samples.push_back(dataset.observed_samples[to_index(source)]);
  }
  if (!dataset.key.includes_hypermutated)
    for (const SampleId sample : list_cohort_samples(dataset.key.subcohort, study, true))
      if (to_index(sample) >= study.samples.size()) samples.push_back(sample);

  // A patient whom a bootstrap draws repeatedly counts once: copies of a mutation are not independent evidence.
  PatientMap map;
  map.indices.resize(study.samples.size() + study.hypermutated.names.size());
  std::map<std::size_t, std::uint32_t> index_by_patient;
  for (const SampleId sample : samples) {
    const std::size_t patient = study.patients.empty() ? to_index(sample) : study.patients[to_index(sample)];
    map.indices[to_index(sample)] = index_by_patient.try_emplace(patient, index_by_patient.size()).first->second;
  }
  map.patient_count = index_by_patient.size();
  return map;
}

std::vector<PatientMutation> collect_mutations(const Study& study, const PatientMap& patients) {
  std::vector<PatientMutation> mutations;
  mutations.reserve(study.mutations.size());
  for (const Mutation& record : study.mutations)
    if (const auto patient = patients.indices[to_index(record.sample)])
      mutations.push_back({record.gene, *patient, record.codon, record.position, record.chromosome,
                           to_consequence(record.variant_class)});
  return mutations;
}

/// Adds the peaks of the events of `kind`, and counts each gene's carriers.
void add_events(const Study& study, const PatientMap& patients, EventKind kind, Evidence& evidence) {
  std::vector<std::vector<SampleId>> patients_by_gene;
  bool is_preselected = is_copy_number(kind);
  for (const auto& [index, event] : std::views::enumerate(study.events)) {
    if (event.kind != kind) continue;
    patients_by_gene.resize(study.genes.size());
    is_preselected = is_preselected && !event.name.empty();
    for (const SampleId sample : study.event_samples[static_cast<EventId>(index)])
      if (const auto patient = patients.indices[to_index(sample)])
        for (const GeneId gene : event.genes) patients_by_gene[to_index(gene)].push_back(to_sample_id(*patient));
  }
  Alterations calls;
  for (auto&& [carriers, gene] : std::views::zip(patients_by_gene, evidence.genes)) {
    sort_unique(carriers);
    calls.push_row(carriers);
    (kind == EventKind::fusion ? gene.fusion_count : gene.copy_number_count) += carriers.size();
  }
  if (calls.entries.empty()) return;
  double neutral_count = compute_median_count(calls);
  const auto altered_gene_count =
      std::ranges::count_if(patients_by_gene, [](const auto& carriers) { return !carriers.empty(); });
  if (is_preselected || altered_gene_count < min_background_gene_count)
    neutral_count = std::min(
        neutral_count, std::max(1.0, preselected_neutral_frequency * static_cast<double>(patients.patient_count)));
  evidence.peaks.append_range(find_peaks(calls, patients.patient_count, neutral_count));
}

/// Removes the evidence of all genes but `candidates`.
void restrict_evidence(Evidence& evidence, const Genes& candidates) {
  const auto is_excluded = [&](GeneId gene) { return !std::ranges::binary_search(candidates, gene); };
  for (auto&& [index, gene] : std::views::enumerate(evidence.genes))
    if (is_excluded(to_gene_id(index))) gene = {};
  for (Peak& peak : evidence.peaks)
    std::erase_if(peak.genes, [&](const PeakGene& member) { return is_excluded(member.gene); });
}

Evidence compute_cohort_evidence(const Study& study, const PatientMap& patients) {
  Evidence evidence = compute_evidence(collect_mutations(study, patients), study.genes.size(), patients.patient_count);
  for (const EventKind kind :
       {EventKind::amplification, EventKind::deletion, EventKind::copy_number, EventKind::fusion})
    add_events(study, patients, kind, evidence);
  if (study.heat_genes) restrict_evidence(evidence, *study.heat_genes);
  return evidence;
}

Evidence relabel_evidence(const Evidence& observed, std::span<const GeneId> source_genes) {
  Evidence evidence = observed;
  Genes target_genes(source_genes.size());
  for (const auto [index, source] : std::views::enumerate(source_genes)) {
    evidence.genes[index] = observed.genes[to_index(source)];
    target_genes[to_index(source)] = to_gene_id(index);
  }
  for (Peak& peak : evidence.peaks)
    for (PeakGene& member : peak.genes) member.gene = target_genes[to_index(member.gene)];
  return evidence;
}

}  // namespace

bool has_observed_ranking(const DatasetKey& key) {
  return key.randomization == Randomization::none || key.randomization == Randomization::fixed_margins ||
         key.randomization == Randomization::stratified_permutation;
}

std::shared_ptr<const Evidence> EvidenceSource::get_evidence(const Dataset& dataset) {
  std::shared_ptr<const Evidence>& observed = observed_by_subcohort_[dataset.key.subcohort];
  const bool is_resampled = !dataset.source_samples.empty();
  if (!observed && !is_resampled)
    observed = std::make_shared<Evidence>(compute_cohort_evidence(*study_, map_patients(*study_, dataset, false)));
  if (!is_resampled && dataset.source_genes.empty()) return observed;

  DatasetKey key = dataset.key;
  if (!depends_on_network(key.randomization)) key.network = no_network;
  if (!replicate_evidence_ || key != replicate_key_) {
    replicate_evidence_ =
        std::make_shared<Evidence>(is_resampled ? compute_cohort_evidence(*study_, map_patients(*study_, dataset, true))
                                                : relabel_evidence(*observed, dataset.source_genes));
    replicate_key_ = key;
  }
  return replicate_evidence_;
}

}  // namespace driversweep::methods::driverwalk
