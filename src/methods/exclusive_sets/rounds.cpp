#include "methods/exclusive_sets/rounds.hpp"

#include <algorithm>
#include <format>

#include "core/plural.hpp"
#include "driversweep/core/sorted.hpp"
#include "methods/exclusive_sets/output.hpp"

namespace driversweep::methods::exclusive_sets {
namespace {

AlterationSet make_alteration_set(const Candidates& candidates, const CandidateSet& members, double alpha) {
  const SampleSets& samples = candidates.get_sample_sets();
  const SampleMask cover = samples.compute_cover(members);
  AlterationSet set{{}, {}, {}, samples.compute_weight(members, alpha), count_common_bits(cover, cover)};
  CandidateSet members_by_frequency = members;
  std::ranges::stable_sort(members_by_frequency, std::greater{},
                           [&](std::uint32_t member) { return samples.get_frequency(member); });
  for (const std::uint32_t member : members_by_frequency) {
    set.alterations.push_back(candidates.format_name(member));
    set.genes.push_back(candidates.find_main_gene(member));
    set.other_genes.append_range(candidates.collect_genes(member));
  }
  sort_unique(set.genes);
  sort_unique(set.other_genes);
  std::erase_if(set.other_genes, [&](GeneId gene) { return std::ranges::binary_search(set.genes, gene); });
  return set;
}

RoundResult make_round_result(const Candidates& candidates, const Solution& solution) {
  RoundResult round{.sets = {}, .objective = solution.objective, .gap = solution.gap};
  for (const CandidateSet& members : solution.sets)
    round.sets.push_back(make_alteration_set(candidates, members, solution.alpha));
  if (solution.sets.size() == 2) {
    const SampleSets& samples = candidates.get_sample_sets();
    const std::size_t both_count =
        count_common_bits(samples.compute_cover(solution.sets[0]), samples.compute_cover(solution.sets[1]));
    round.co_occurrence = static_cast<double>(both_count) /
                          static_cast<double>(round.sets[0].covered_count + round.sets[1].covered_count - both_count);
  }
  std::ranges::stable_sort(round.sets, std::greater{}, &AlterationSet::weight);
  return round;
}

}  // namespace

RandomStream Round::make_random_stream(std::string_view purpose) const {
  return {seed, std::format("{}/{}/{}", purpose, get_name(dataset.key.randomization), number), dataset.key.replicate};
}

void RoundRunner::run_rounds(const Dataset& dataset, const CommonOptions& options,
                             const std::function<Solution(const Round&)>& search,
                             BasicSolverResult<Result>& result) const {
  const Candidates candidates{study_, event_names_, dataset, options};
  result.universe = candidates.collect_universe();
  Result& point = result.point_results.emplace_back();
  std::vector<std::uint32_t> available = candidates.get_sample_sets().sort_by_frequency();
  for (std::size_t number = 1; number <= options.round_count; ++number) {
    const Solution solution =
        search({study_, dataset, candidates, candidates.get_sample_sets(), available, number, seed_, point.tables});
    if (solution.sets.empty()) {
      point.notes.push_back(std::format("Round {} of {} found no set among its {} (min_samples = {}).", number,
                                        options.round_count, format_count(available.size(), "candidate alteration"),
                                        options.min_sample_count));
      break;
    }
    point.rounds.push_back(make_round_result(candidates, solution));
    for (const CandidateSet& members : solution.sets)
      for (const std::uint32_t member : members) available.erase(std::ranges::find(available, member));
  }
}

Parameter make_work_limit_parameter() {
  return {.name = "work_limit",
          .help = "Overlap counts after which a round's exact search stops and reports its gap",
          .minimum = 1,
          .maximum = 1e15};
}

Method describe_method(std::string_view name, std::string_view title, std::string_view citation) {
  using enum Randomization;
  return {.name = name,
          .title = title,
          .citation = citation,
          .randomizations = {stratified_permutation, fixed_margins, bootstrap},
          .detail_tables = {"modules"},
          .format_details = format_set_details};
}

}  // namespace driversweep::methods::exclusive_sets
