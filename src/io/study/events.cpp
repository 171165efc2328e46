#include "io/study/events.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

namespace driversweep::io {
namespace {

/// Events of several genes, and fusions, each with its sorted samples. The key is (genes, kind, name, chromosome).
using GroupEvents = std::map<std::tuple<Genes, EventKind, std::string, Chromosome>, std::vector<SampleId>>;

class EventBuilder {
 public:
  EventBuilder(CohortRows& rows, std::span<const std::uint32_t> sorted_indices)
      : calls_{rows.calls}, samples_{rows.get_all_samples()}, sorted_indices_{sorted_indices} {}

  /// Events are ordered by gene name, so their order does not depend on the order of the inputs.
  void add_events(const LoadContext& context, Study& study) {
    const std::vector<Chromosome> chromosomes = find_chromosomes(context);
    std::array<Alterations, gene_event_kinds.size()> gene_samples;
    for (const EventKind kind : gene_event_kinds) gene_samples[to_index(kind)] = extract_gene_samples(kind);
    const auto add_event = [&](Event event, std::span<const SampleId> samples) {
      study.events.push_back(std::move(event));
      study.event_samples.push_row(samples);
    };
    for (const auto [gene_index, chromosome] : std::views::enumerate(chromosomes)) {
      const auto gene = static_cast<GeneId>(gene_index);
      for (const auto& [kind, samples] : std::views::zip(gene_event_kinds, gene_samples))
        if (!samples[gene].empty()) add_event({kind, {gene}, chromosome}, samples[gene]);
    }
    for (const auto& [key, samples] : collect_group_events()) {
      auto [genes, kind, name, chromosome] = key;
      for (const GeneId gene : genes)
        if (chromosome == 0 && kind != EventKind::fusion) chromosome = chromosomes[to_index(gene)];
      add_event({kind, std::move(genes), chromosome, std::move(name)}, samples);
    }
  }

  std::vector<Mutation> extract_records() {
    std::vector<Mutation> records;
    std::size_t record_count = 0;
    for (const std::uint32_t sample : samples_) record_count += calls_[sample].records.size();
    records.reserve(record_count);
    for (const auto [sample_index, sample] : std::views::enumerate(samples_)) {
      std::vector<Mutation> sample_records = std::move(calls_[sample].records);
      for (Mutation& record : sample_records) {
        record.sample = static_cast<SampleId>(sample_index);
        record.gene = get_id(record.gene);
      }
      std::ranges::sort(sample_records);
      records.append_range(sample_records);
    }
    return records;
  }

 private:
  [[nodiscard]] GeneId get_id(GeneId number) const { return to_gene_id(sorted_indices_[to_index(number)]); }

  /// The HGNC table takes precedence over the coordinates of calls.
  [[nodiscard]] std::vector<Chromosome> find_chromosomes(const LoadContext& context) const {
    std::vector<Chromosome> chromosomes(sorted_indices_.size());
    for (const auto [gene_index, chromosome] : std::views::zip(sorted_indices_, context.gene_chromosomes))
      chromosomes[gene_index] = chromosome;
    for (const auto [name_index, chromosome] : std::views::enumerate(context.located_chromosomes)) {
      const std::string& name = context.located_names[static_cast<std::size_t>(name_index)];
      auto number = context.genes.get_names().find(name);
      if (!number) number = context.genes.get_names().find(normalize_gene_name(name, context.aliases).name);
      if (number) merge_chromosome(chromosomes[sorted_indices_[*number]], chromosome);
    }
    for (std::size_t number = 0; number < sorted_indices_.size() && !context.aliases.empty(); ++number)
      if (const Chromosome chromosome = context.aliases.find_chromosome(context.genes.get_names()[number]).value_or(0))
        chromosomes[sorted_indices_[number]] = chromosome;
    return chromosomes;
  }

  Alterations extract_gene_samples(EventKind kind) {
    SparseRows<SampleId, GeneId> sample_genes;
    std::size_t call_count = 0;
    for (const std::uint32_t sample : samples_) call_count += calls_[sample][kind].size();
    sample_genes.entries.reserve(call_count);
    for (const std::uint32_t sample : samples_) sample_genes.push_row(std::exchange(calls_[sample][kind], {}));
    for (GeneId& gene : sample_genes.entries) gene = get_id(gene);
    return sample_genes.get_transpose(sorted_indices_.size());
  }

  /// Events that a panel reduced to the same genes are merged.
  GroupEvents collect_group_events() {
    std::vector<std::vector<SampleId>> event_samples(calls_.group_events.size());
    for (const auto [sample_index, sample] : std::views::enumerate(samples_))
      for (const std::uint32_t event_index : calls_[sample].group_events)
        event_samples[event_index].push_back(static_cast<SampleId>(sample_index));
    GroupEvents events;
    for (auto [event, samples] : std::views::zip(calls_.group_events, event_samples)) {
      if (event.genes.empty() || samples.empty()) continue;
      for (GeneId& gene : event.genes) gene = get_id(gene);
      std::ranges::sort(event.genes);
      events[{event.genes, event.kind, event.name, event.chromosome}].append_range(samples);
    }
    for (auto& samples : events | std::views::values) sort_unique(samples);
    return events;
  }

  Calls& calls_;
  std::vector<std::uint32_t> samples_;
  std::span<const std::uint32_t> sorted_indices_;
};

/// The union of the events that satisfy `is_included`, over `sample_count` samples from the study id `first_sample`.
Alterations unite_events(const Study& study, const SparseRows<GeneId, EventId>& gene_events, std::size_t first_sample,
                         std::size_t sample_count, bool (*is_included)(EventKind)) {
  Alterations alterations;
  std::vector<SampleId> row;
  for (std::size_t gene_index = 0; gene_index < study.genes.size(); ++gene_index) {
    row.clear();
    for (const EventId event : gene_events[to_gene_id(gene_index)]) {
      if (!is_included(study.events[to_index(event)].kind)) continue;
      const std::ptrdiff_t previous_size = std::ssize(row);
      const auto samples = study.event_samples[event];
      row.insert(row.end(), std::ranges::lower_bound(samples, to_sample_id(first_sample)),
                 std::ranges::lower_bound(samples, to_sample_id(first_sample + sample_count)));
      if (previous_size == 0) continue;
      std::ranges::inplace_merge(row, row.begin() + previous_size);
      row.erase(std::ranges::unique(row).begin(), row.end());
    }
    if (first_sample > 0)
      for (SampleId& sample : row) sample = to_sample_id(to_index(sample) - first_sample);
    alterations.push_row(row);
  }
  return alterations;
}

}  // namespace

void add_alterations(const LoadContext& context, CohortRows rows, std::span<const std::uint32_t> sorted_indices,
                     Study& study) {
  EventBuilder builder{rows, sorted_indices};
  builder.add_events(context, study);
  study.mutations = builder.extract_records();

  SparseRows<EventId, GeneId> event_genes;
  for (const Event& event : study.events) event_genes.push_row(event.genes);
  const auto gene_events = event_genes.get_transpose(study.genes.size());
  const auto is_any_kind = [](EventKind) { return true; };
  const std::size_t sample_count = rows.samples.size();
  study.cohort.altered = unite_events(study, gene_events, 0, sample_count, is_any_kind);
  study.copy_number = unite_events(study, gene_events, 0, sample_count, is_copy_number);
  study.hypermutated.cohort.altered =
      unite_events(study, gene_events, sample_count, rows.hypermutated_samples.size(), is_any_kind);
}

}  // namespace driversweep::io
