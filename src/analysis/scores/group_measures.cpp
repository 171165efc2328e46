#include "analysis/scores/group_measures.hpp"

#include <algorithm>
#include <utility>

namespace driversweep::analysis {

CoveredSampleFinder::CoveredSampleFinder(const Cohort& cohort)
    : cohort_{cohort},
      last_call_by_sample_(cohort.get_sample_count()),
      covered_samples_(cohort.get_sample_count() + 1) {}

std::size_t CoveredSampleFinder::append_samples(GeneId gene, std::size_t count) {
  const std::uint32_t call_id = call_count_;
  for (const SampleId sample : cohort_.altered[gene]) {
    // Branchless append: always write, and advance `count` only for a new sample. A branch would be mispredicted.
    covered_samples_[count] = sample;
    count += static_cast<std::size_t>(std::exchange(last_call_by_sample_[to_index(sample)], call_id) != call_id);
  }
  return count;
}

std::span<const SampleId> CoveredSampleFinder::find_samples(std::span<const GeneId> genes) {
  ++call_count_;
  count_without_top_gene_ = 0;
  if (genes.empty()) return {};
  const GeneId top_gene =
      *std::ranges::max_element(genes, {}, [&](GeneId gene) { return cohort_.altered[gene].size(); });
  for (const GeneId gene : genes)
    if (gene != top_gene) count_without_top_gene_ = append_samples(gene, count_without_top_gene_);
  return std::span{covered_samples_}.first(append_samples(top_gene, count_without_top_gene_));
}

void GroupMeasures::add(std::span<const GeneId> genes, std::size_t covered_count) {
  std::size_t alteration_count = 0;
  std::size_t single_sample_gene_count = 0;
  for (const GeneId gene : genes) {
    const std::size_t count = cohort_.altered[gene].size();
    alteration_count += count;
    single_sample_gene_count += static_cast<std::size_t>(count == 1);
  }
  measures_.push_back({.size = genes.size(),
                       .coverage = compute_fraction(covered_count, cohort_.get_sample_count()),
                       .exclusivity = compute_fraction(covered_count, alteration_count),
                       .single_sample_gene_count = single_sample_gene_count});
}

double GroupMeasures::compute_dmss(std::span<const std::uint32_t> groups) const {
  if (groups.empty()) return 0;
  if (groups.size() == 1) return measures_[groups[0]].exclusivity * measures_[groups[0]].coverage;
  std::size_t gene_count = 0;
  for (const std::uint32_t group : groups) gene_count += measures_[group].size;
  double exclusivity = 0;
  double coverage = 0;
  for (const std::uint32_t group : groups) {
    const Measures& module = measures_[group];
    const double relative_size = compute_fraction(module.size, gene_count);
    exclusivity += relative_size * module.exclusivity;
    coverage += (1 - relative_size) * module.coverage;
  }
  return exclusivity * coverage / static_cast<double>(groups.size() - 1);
}

void GroupMeasures::write_columns(PointScores& point) const {
  point.add_group_column("size", [&](std::uint32_t group) { return to_integer(measures_[group].size); });
  point.add_group_column("coverage", [&](std::uint32_t group) { return measures_[group].coverage; });
  point.add_group_column("mex", [&](std::uint32_t group) { return measures_[group].exclusivity; });
  point.add_group_column("single_sample_genes",
                         [&](std::uint32_t group) { return to_integer(measures_[group].single_sample_gene_count); });
}

std::vector<std::int64_t> compute_connectivity_flags(const Network& network, std::span<const Genes* const> groups) {
  std::vector<std::int64_t> connectivity_flags;
  std::vector<std::uint8_t> is_unvisited(network.get_gene_count());
  Genes visited_genes;
  for (const Genes* group : groups) {
    visited_genes.clear();
    for (const GeneId gene : *group) {
      if (visited_genes.empty())
        visited_genes.push_back(gene);
      else
        is_unvisited[to_index(gene)] = 1;
    }
    for (std::size_t queue_index = 0; queue_index < visited_genes.size() && visited_genes.size() < group->size();
         ++queue_index) {
      for (const GeneId neighbour : network.neighbours[visited_genes[queue_index]]) {
        if (is_unvisited[to_index(neighbour)] == 0) continue;
        is_unvisited[to_index(neighbour)] = 0;
        visited_genes.push_back(neighbour);
      }
    }
    for (const GeneId gene : *group) is_unvisited[to_index(gene)] = 0;
    connectivity_flags.push_back(visited_genes.size() == group->size() ? 1 : 0);
  }
  return connectivity_flags;
}

}  // namespace driversweep::analysis
