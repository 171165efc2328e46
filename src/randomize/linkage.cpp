#include "randomize/linkage.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>

#include "randomize/event_rows.hpp"

namespace driversweep::randomize {
namespace {

constexpr double min_link_correlation = 0.3;
/// An event with this correlation to a representative is not compared with later events, which bounds the cost.
constexpr double min_duplicate_correlation = 0.7;
/// Rare events correlate by chance, so with fewer shared samples an event links only to its best match.
constexpr std::uint32_t min_shared_sample_count = 10;

/// Disjoint sets of events, each with at most one chromosome. The root of a set is its first event.
class LinkedSets {
 public:
  explicit LinkedSets(std::span<const Event> events) {
    for (const Event& event : events) {
      parents_.push_back(to_event_id(parents_.size()));
      chromosomes_.push_back(event.chromosome);
    }
  }

  EventId find_root(EventId event) {
    while (get_parent(event) != event) event = get_parent(event) = get_parent(get_parent(event));
    return event;
  }

  bool can_unite(EventId first, EventId second) {
    const Chromosome first_chromosome = chromosomes_[to_index(find_root(first))];
    const Chromosome second_chromosome = chromosomes_[to_index(find_root(second))];
    return first_chromosome == second_chromosome || first_chromosome == 0 || second_chromosome == 0;
  }

  void unite(EventId first, EventId second) {
    if (!can_unite(first, second)) return;
    const auto [root, child] = std::minmax({find_root(first), find_root(second)});
    get_parent(child) = root;
    chromosomes_[to_index(root)] = std::max(chromosomes_[to_index(root)], chromosomes_[to_index(child)]);
  }

 private:
  EventId& get_parent(EventId event) { return parents_[to_index(event)]; }

  std::vector<EventId> parents_;
  std::vector<Chromosome> chromosomes_;
};

/// Pearson's r of two binary vectors; 1 if they are equal, even if they are constant.
double compute_call_correlation(double sample_count, double first_count, double second_count, double shared_count) {
  if (shared_count == first_count && shared_count == second_count) return 1;
  const double covariance = sample_count * shared_count - first_count * second_count;
  return covariance > 0 ? covariance / std::sqrt(first_count * (sample_count - first_count) * second_count *
                                                 (sample_count - second_count))
                        : 0;
}

/// Compares each of `events`, in descending order of frequency, with the representatives of the preceding ones.
void link_correlated_events(const Study& study, std::vector<EventId> events, LinkedSets& sets) {
  const auto count_samples = [&](EventId event) { return static_cast<double>(study.event_samples[event].size()); };
  std::ranges::stable_sort(events, std::greater{}, count_samples);
  const std::size_t sample_count = study.cohort.get_sample_count() + study.hypermutated.names.size();
  std::vector<std::vector<EventId>> representatives_by_sample(sample_count);
  std::vector<std::uint32_t> shared_counts(study.events.size());
  std::vector<EventId> candidates;
  for (const EventId event : events) {
    candidates.clear();
    for (const SampleId sample : study.event_samples[event])
      for (const EventId other : representatives_by_sample[to_index(sample)])
        if (shared_counts[to_index(other)]++ == 0) candidates.push_back(other);
    std::optional<EventId> best_match;
    double max_correlation = 0;
    for (const EventId other : candidates) {
      const std::uint32_t shared_count = std::exchange(shared_counts[to_index(other)], 0);
      const double correlation = compute_call_correlation(static_cast<double>(sample_count), count_samples(event),
                                                          count_samples(other), shared_count);
      if (correlation < min_link_correlation || !sets.can_unite(event, other)) continue;
      if (shared_count >= min_shared_sample_count) sets.unite(event, other);
      if (correlation > max_correlation) std::tie(best_match, max_correlation) = std::pair{other, correlation};
    }
    if (best_match) sets.unite(event, *best_match);
    if (max_correlation >= min_duplicate_correlation) continue;
    for (const SampleId sample : study.event_samples[event])
      representatives_by_sample[to_index(sample)].push_back(event);
  }
}

}  // namespace

std::vector<EventId> find_linked_events(const Study& study) {
  LinkedSets sets{study.events};
  std::vector<EventId> copy_number_events;
  std::map<Chromosome, EventId> first_by_chromosome;
  std::vector<std::optional<EventId>> first_by_gene(study.cohort.get_gene_count());
  for (const auto [index, event] : std::views::enumerate(study.events)) {
    if (!is_copy_number(event.kind)) continue;
    const EventId id = copy_number_events.emplace_back(static_cast<EventId>(index));
    if (event.chromosome != 0) sets.unite(id, first_by_chromosome.try_emplace(event.chromosome, id).first->second);
    for (const GeneId gene : event.genes) {
      std::optional<EventId>& first_event = first_by_gene[to_index(gene)];
      first_event = first_event.value_or(id);
      sets.unite(id, *first_event);
    }
  }
  const auto has_no_chromosome = [&](EventId event) { return study.events[to_index(event)].chromosome == 0; };
  if (std::ranges::any_of(copy_number_events, has_no_chromosome))
    link_correlated_events(study, std::move(copy_number_events), sets);
  return std::views::iota(0UZ, study.events.size()) |
         std::views::transform([&](std::size_t event) { return sets.find_root(to_event_id(event)); }) |
         std::ranges::to<std::vector>();
}

}  // namespace driversweep::randomize
