#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/scores/scorer.hpp"
#include "core/random.hpp"
#include "driversweep/randomize/datasets.hpp"

namespace driversweep::testing {

inline std::vector<std::string> make_numbered_names(const std::string& prefix, std::size_t count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (std::size_t index = 0; index < count; ++index) names.push_back(prefix + std::to_string(100'000 + index));
  return names;
}

inline Genes make_gene_range(std::size_t first, std::size_t last) {
  Genes genes;
  for (std::size_t gene = first; gene < last; ++gene) genes.push_back(to_gene_id(gene));
  return genes;
}

/// A study without cancer types, with an alteration wherever `is_altered(gene, sample)` is true.
inline Study make_study_from_predicate(std::size_t gene_count, std::size_t sample_count,
                                       const std::function<bool(std::size_t, std::size_t)>& is_altered) {
  Study study;
  study.genes = GeneNames{make_numbered_names("G", gene_count)};
  study.samples = SampleNames{make_numbered_names("S", sample_count)};
  study.cohort.cancer_type.assign(sample_count, Cohort::no_type);
  for (std::size_t gene = 0; gene < gene_count; ++gene) {
    std::vector<SampleId> row;
    for (std::size_t sample = 0; sample < sample_count; ++sample)
      if (is_altered(gene, sample)) row.push_back(to_sample_id(sample));
    study.cohort.altered.push_row(row);
  }
  return study;
}

inline void set_cancer_types(Study& study, std::size_t type_count, const std::function<int(std::size_t)>& get_type) {
  study.cancer_types = make_numbered_names("T", type_count);
  for (std::size_t sample = 0; sample < study.cohort.get_sample_count(); ++sample)
    study.cohort.cancer_type[sample] = get_type(sample);
}

inline std::vector<Edge> draw_random_edges(std::size_t gene_count, std::size_t edge_count, RandomStream& random) {
  std::vector<Edge> edges(edge_count);
  for (Edge& edge : edges)
    edge = {to_gene_id(random.draw_below(gene_count)), to_gene_id(random.draw_below(gene_count))};
  return edges;
}

inline Genes draw_random_genes(std::size_t gene_count, std::size_t subset_size, RandomStream& random) {
  Genes selected = make_gene_range(0, gene_count);
  random.shuffle(selected);
  selected.resize(subset_size);
  sort_unique(selected);
  return selected;
}

/// One PointResult for each entry of `points`; the universe is all genes of `study`.
inline SolverResult make_solver_result(const Study& study, const std::vector<std::vector<Genes>>& points) {
  SolverResult result{.point_results = {}, .universe = make_gene_range(0, study.genes.size())};
  for (const std::vector<Genes>& groups : points) {
    PointResult& point_result = result.point_results.emplace_back();
    for (const Genes& genes : groups) point_result.groups.push_back({genes});
  }
  return result;
}

inline std::vector<Tables> score_result(const Study& study, const SolverResult& result, const DatasetKey& key = {},
                                        std::uint64_t seed = 1) {
  randomize::DatasetFactory dataset_factory{study, seed};
  return analysis::Scorer{dataset_factory}.score({}, dataset_factory.get_dataset(key), result, false);
}

inline Tables score_modules(const Study& study, const std::vector<Genes>& modules, std::uint64_t seed = 1) {
  return score_result(study, make_solver_result(study, {modules}), {}, seed).front();
}

}  // namespace driversweep::testing
