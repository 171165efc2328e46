#include "methods/exclusive_sets/candidates.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <string_view>
#include <unordered_map>

#include "core/format.hpp"
#include "driversweep/core/sorted.hpp"

namespace driversweep::methods::exclusive_sets {
namespace {

std::string format_event_name(const Event& event, const GeneNames& gene_names) {
  const auto get_name = [&](GeneId gene) -> const std::string& { return gene_names[gene]; };
  // Indexed by EventKind.
  constexpr std::array suffixes{"", "_AMP", "_DEL", "_CNA", ""};
  const std::string suffix = suffixes.at(to_index(event.kind));
  if (event.genes.size() == 1)
    return get_name(event.genes.front()) + (event.kind == EventKind::fusion ? "_FUSION" : suffix);
  if (event.kind == EventKind::fusion) return join(event.genes | std::views::transform(get_name), "::");
  if (event.name.empty()) return join(event.genes | std::views::transform(get_name), suffix + "/") + suffix;
  std::string name = event.name + suffix;
  std::ranges::replace(name, ' ', '_');  // Spaces separate the members of a set.
  return name;
}

}  // namespace

EventNames::EventNames(const Study& study) {
  const auto is_eligible = [&](GeneId gene) {
    return !study.heat_genes || std::ranges::binary_search(*study.heat_genes, gene);
  };
  for (const Event& event : study.events) {
    if (std::ranges::any_of(event.genes, is_eligible)) eligible_events.push_back(static_cast<EventId>(names.size()));
    names.push_back(format_event_name(event, study.genes));
  }
  std::ranges::stable_sort(eligible_events, {},
                           [&](EventId event) -> std::string_view { return names[to_index(event)]; });
}

Candidates::Candidates(const Study& study, const EventNames& event_names, const Dataset& dataset,
                       const CommonOptions& options)
    : study_{study},
      event_names_{event_names},
      cohort_{dataset.cohort},
      event_samples_{dataset.event_samples},
      sample_sets_{cohort_->get_sample_count()} {
  std::unordered_map<std::string_view, std::size_t> candidate_by_samples;
  candidate_by_samples.reserve(event_names.eligible_events.size());
  SparseRows<NameRank, CandidateId> candidate_by_event;
  for (const EventId event : event_names.eligible_events) {
    const std::span<const SampleId> samples = (*event_samples_)[event];
    if (samples.size() < std::max<std::size_t>(options.min_sample_count, 1)) {
      candidate_by_event.push_row({});
      continue;
    }
    std::size_t candidate = sample_sets_.get_candidate_count();
    if (options.identical_alterations == IdenticalAlterations::merge) {
      const std::string_view bytes{reinterpret_cast<const char*>(samples.data()), samples.size_bytes()};
      candidate = candidate_by_samples.try_emplace(bytes, candidate).first->second;
    }
    if (candidate == sample_sets_.get_candidate_count()) sample_sets_.add_candidate(samples);
    candidate_by_event.push_row(std::array{static_cast<CandidateId>(candidate)});
  }
  events_by_candidate_ = candidate_by_event.get_transpose(sample_sets_.get_candidate_count());
}

Genes Candidates::collect_universe() const {
  std::vector<bool> is_candidate(study_.genes.size());
  for (const NameRank rank : events_by_candidate_.entries)
    for (const GeneId gene : study_.events[get_event_index(rank)].genes) is_candidate[to_index(gene)] = true;
  Genes universe;
  for (std::size_t gene = 0; gene < is_candidate.size(); ++gene)
    if (is_candidate[gene]) universe.push_back(to_gene_id(gene));
  return universe;
}

std::string Candidates::format_name(std::uint32_t candidate) const {
  std::string name;
  for (const NameRank rank : events_by_candidate_[static_cast<CandidateId>(candidate)])
    name += (name.empty() ? "" : "/") + event_names_.names[get_event_index(rank)];
  return name;
}

Genes Candidates::collect_genes(std::uint32_t candidate) const {
  Genes genes;
  for (const NameRank rank : events_by_candidate_[static_cast<CandidateId>(candidate)])
    genes.append_range(study_.events[get_event_index(rank)].genes);
  sort_unique(genes);
  return genes;
}

GeneId Candidates::find_main_gene(std::uint32_t candidate) const {
  return std::ranges::max(collect_genes(candidate), {}, [&](GeneId gene) { return cohort_->altered[gene].size(); });
}

}  // namespace driversweep::methods::exclusive_sets
