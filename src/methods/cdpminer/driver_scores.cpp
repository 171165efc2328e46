#include "methods/cdpminer/driver_scores.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace driversweep::methods::cdpminer {
namespace {

/// A pathway member that is altered in a sample.
struct AlteredMember {
  std::uint32_t pathway = 0;
  std::uint32_t gene = 0;
  double importance = 0;
};

/// Returns each sample's altered members, sorted by pathway and then by descending importance.
std::vector<std::vector<AlteredMember>> group_members_by_sample(const Selection& selection, const Cohort& cohort) {
  std::vector<std::vector<AlteredMember>> altered_members(cohort.get_sample_count());
  for (std::uint32_t pathway = 0; pathway < selection.pathways.size(); ++pathway)
    for (const Member& member : selection.pathways[pathway].members)
      for (const SampleId sample : cohort.altered[selection.genes[member.gene]])
        altered_members[to_index(sample)].push_back({pathway, member.gene, member.importance});
  return altered_members;
}

std::vector<std::span<const AlteredMember>> split_by_pathway(std::span<const AlteredMember> altered_members) {
  std::vector<std::span<const AlteredMember>> runs;
  for (std::size_t run_begin = 0, run_end = 0; run_begin < altered_members.size(); run_begin = run_end) {
    while (run_end < altered_members.size() && altered_members[run_end].pathway == altered_members[run_begin].pathway)
      ++run_end;
    runs.push_back(altered_members.subspan(run_begin, run_end - run_begin));
  }
  return runs;
}

/// Returns c_p(s) when paired with `partner`, from the `altered_members` of one pathway in one sample.
double compute_sample_coverage(std::span<const AlteredMember> altered_members, std::uint32_t partner,
                               const Overlap* excluded_overlap) {
  for (const AlteredMember& altered_member : altered_members)
    if (excluded_overlap == nullptr || !excluded_overlap->has_overlap(altered_member.gene, partner))
      return altered_member.importance;
  return 0;
}

double compute_dot_product(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void subtract_mean(std::vector<double>& values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

/// Sets `values` to 0 if their norm is within rounding error of 0.
void scale_to_unit_length(std::vector<double>& values) {
  const double length = std::sqrt(compute_dot_product(values, values));
  for (double& value : values) value = length > 1e-9 ? value / length : 0;
}

}  // namespace

void scale_to_unit_range(std::vector<double>& values) {
  if (values.empty()) return;
  const auto [minimum, maximum] = std::ranges::minmax(values);
  // A range within rounding error would be amplified enough to determine the pair selection.
  const bool is_constant = maximum - minimum <= 1e-9;
  for (double& value : values) value = is_constant ? 0 : (value - minimum) / (maximum - minimum);
}

DriverScores compute_driver_scores(const Selection& selection, const Cohort& cohort, const Overlap* excluded_overlap) {
  const std::size_t pathway_count = selection.pathways.size();
  DriverScores scores{PairTable{pathway_count}, PairTable{pathway_count}};
  std::vector<double> pathway_scores(pathway_count);
  for (const std::vector<AlteredMember>& altered_members : group_members_by_sample(selection, cohort)) {
    for (const AlteredMember& altered_member : altered_members)
      pathway_scores[altered_member.pathway] -= altered_member.importance;
    const std::vector<std::span<const AlteredMember>> runs = split_by_pathway(altered_members);
    for (std::size_t first_run = 0; first_run < runs.size(); ++first_run) {
      const std::uint32_t a = runs[first_run].front().pathway;
      pathway_scores[a] += 2 * runs[first_run].front().importance;
      for (std::size_t second_run = first_run + 1; second_run < runs.size(); ++second_run) {
        const std::uint32_t b = runs[second_run].front().pathway;
        scores.coverage[{a, b}] += std::min(compute_sample_coverage(runs[first_run], b, excluded_overlap),
                                            compute_sample_coverage(runs[second_run], a, excluded_overlap));
      }
    }
  }
  for_each_pair(pathway_count,
                [&](Pair pair) { scores.driver[pair] = pathway_scores[pair.a] + pathway_scores[pair.b]; });
  scale_to_unit_range(scores.coverage.get_values());
  scale_to_unit_range(scores.driver.get_values());
  return scores;
}

PairCorrelations::PairCorrelations(const Selection& selection, const Cohort& cohort, const Overlap& overlap)
    : selection_{selection}, cohort_{cohort}, overlap_{overlap} {
  for (const std::uint32_t altered_gene_count : compute_burdens(cohort))
    burden_.push_back(std::log1p(altered_gene_count));
  subtract_mean(burden_);
  scale_to_unit_length(burden_);
}

std::vector<double> PairCorrelations::compute_residuals(std::uint32_t pathway, std::uint32_t partner) const {
  std::vector<double> values(cohort_.get_sample_count());
  for (const Member& member : selection_.pathways[pathway].members) {
    if (overlap_.has_overlap(member.gene, partner)) continue;
    for (const SampleId sample : cohort_.altered[selection_.genes[member.gene]])
      values[to_index(sample)] = std::max(values[to_index(sample)], member.importance);
  }
  subtract_mean(values);
  const double slope = compute_dot_product(values, burden_);
  for (std::size_t sample = 0; sample < values.size(); ++sample) values[sample] -= slope * burden_[sample];
  scale_to_unit_length(values);
  return values;
}

double PairCorrelations::operator()(Pair pair) {
  const auto [iterator, is_new] = cache_.try_emplace(pair);
  if (is_new)
    iterator->second = std::clamp(
        compute_dot_product(compute_residuals(pair.a, pair.b), compute_residuals(pair.b, pair.a)), -1.0, 1.0);
  return iterator->second;
}

}  // namespace driversweep::methods::cdpminer
