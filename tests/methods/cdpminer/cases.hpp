#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "driversweep/core/sorted.hpp"
#include "driversweep/core/study.hpp"

// Small random studies that have every input of CDPMiner.
namespace driversweep::cases {

inline std::vector<std::string> make_numbered_names(const std::string& prefix, std::size_t name_count) {
  std::vector<std::string> names(name_count);
  for (std::size_t index = 0; index < name_count; ++index) names[index] = prefix + std::to_string(1000 + index);
  return names;
}

/// Has up to twice as many edges as genes, with self-loops, duplicate edges and cycles; a quarter are undirected.
inline Pathway make_random_pathway(std::string name, std::size_t gene_count, RandomStream& random) {
  Pathway pathway{std::move(name), {}, {}};
  const std::size_t size = 2 + random.draw_below(10);
  for (std::size_t index = 0; index < size; ++index) pathway.genes.push_back(to_gene_id(random.draw_below(gene_count)));
  sort_unique(pathway.genes);
  const auto draw_gene = [&] { return pathway.genes[random.draw_below(pathway.genes.size())]; };
  for (std::size_t remaining_edge_count = random.draw_below(2 * size); remaining_edge_count > 0; --remaining_edge_count)
    pathway.edges.push_back({draw_gene(), draw_gene(), random.draw_below(4) > 0});
  return pathway;
}

inline Relation make_random_relation(std::size_t row_count, std::size_t column_count, std::size_t pair_count,
                                     RandomStream& random) {
  Relation relation(pair_count);
  for (auto& pair : relation) pair = {random.draw_below(row_count), random.draw_below(column_count)};
  sort_unique(relation);
  return relation;
}

/// Every other node has a row, and a tenth of the values are missing.
inline Matrix make_random_attributes(std::string name, std::size_t node_count, std::size_t column_count,
                                     RandomStream& random) {
  Matrix matrix{std::move(name), {}, make_numbered_names("column", column_count), {}};
  for (std::uint32_t node = 0; node < node_count; node += 2) matrix.rows.push_back(node);
  for (std::size_t index = 0; index < matrix.rows.size() * column_count; ++index)
    matrix.values.push_back(random.draw_below(10) == 0 ? std::numeric_limits<float>::quiet_NaN()
                                                       : static_cast<float>(20 * random.draw_uniform() - 5));
  return matrix;
}

/// The first 30 genes form regions of 10 consecutive genes; a copy-number event in a region affects most of its genes.
inline void add_random_cohort(Study& study, RandomStream& random) {
  std::vector<bool> is_region_called(study.samples.size());
  for (std::size_t gene = 0; gene < study.genes.size(); ++gene) {
    std::vector<SampleId> called_samples;
    std::vector<SampleId> altered_samples;
    const double alteration_rate = 0.2 * random.draw_uniform();
    for (std::size_t sample = 0; sample < study.samples.size(); ++sample) {
      if (gene % 10 == 0) is_region_called[sample] = gene < 30 && random.draw_below(5) == 0;
      const bool is_called = is_region_called[sample] && random.draw_below(3) > 0;
      if (is_called) called_samples.push_back(to_sample_id(sample));
      if (is_called || random.draw_uniform() < alteration_rate) altered_samples.push_back(to_sample_id(sample));
    }
    study.copy_number.push_row(called_samples);
    study.cohort.altered.push_row(altered_samples);
  }
  for (std::size_t sample = 0; sample < study.samples.size(); ++sample)
    study.cohort.cancer_type.push_back(static_cast<std::int32_t>(sample % 2));
}

inline Study make_random_study(int seed, std::size_t gene_count = 60, std::size_t pathway_count = 16) {
  RandomStream random{static_cast<std::uint64_t>(seed), "test"};
  Study study;
  study.genes = GeneNames{make_numbered_names("G", gene_count)};
  study.samples = SampleNames{make_numbered_names("S", 50)};
  study.cancer_types = {"A", "B"};
  add_random_cohort(study, random);

  std::vector<Edge> edges;
  for (const auto& [a, b] : make_random_relation(gene_count * 3 / 4, gene_count * 3 / 4, 2 * gene_count, random))
    edges.push_back({to_gene_id(a), to_gene_id(b)});
  study.networks.push_back({"network", std::nullopt, make_network(gene_count, edges)});

  PathwayInputs& inputs = study.pathway_inputs;
  for (const std::string& name : make_numbered_names("P", pathway_count))
    inputs.pathways.push_back(make_random_pathway(name, gene_count, random));
  inputs.mirnas = {make_numbered_names("mir", 12),
                   make_random_relation(9, gene_count, 30, random),
                   {make_random_attributes("mir", 12, 4, random)}};
  inputs.lncrnas = {make_numbered_names("LNC", 7), make_random_relation(4, gene_count, 8, random), {}};
  inputs.mirna_lncrna = make_random_relation(9, 4, 6, random);
  inputs.gene_attributes = {make_random_attributes("expression", gene_count, 5, random)};
  return study;
}

}  // namespace driversweep::cases
