#include "driversweep/core/cohort.hpp"

namespace driversweep {

std::vector<std::uint32_t> compute_burdens(const Cohort& cohort) {
  std::vector<std::uint32_t> counts(cohort.get_sample_count());
  for (const SampleId sample : cohort.altered.entries) ++counts[to_index(sample)];
  return counts;
}

Cohort concatenate_cohorts(const Cohort& first, const Cohort& second) {
  Cohort result{.altered = {}, .cancer_type = first.cancer_type};
  result.cancer_type.append_range(second.cancer_type);
  std::vector<SampleId> row;
  for (std::size_t gene = 0; gene < first.get_gene_count(); ++gene) {
    row.assign_range(first.altered[to_gene_id(gene)]);
    for (const SampleId sample : second.altered[to_gene_id(gene)])
      row.push_back(to_sample_id(first.get_sample_count() + to_index(sample)));
    result.altered.push_row(row);
  }
  return result;
}

Cohort select_samples(const Cohort& cohort, std::span<const SampleId> samples) {
  const auto genes_by_sample = cohort.altered.get_transpose(cohort.get_sample_count());
  SparseRows<SampleId, GeneId> selected;
  Cohort result;
  for (const SampleId sample : samples) {
    selected.push_row(genes_by_sample[sample]);
    result.cancer_type.push_back(cohort.cancer_type[to_index(sample)]);
  }
  result.altered = selected.get_transpose(cohort.get_gene_count());
  return result;
}

}  // namespace driversweep
