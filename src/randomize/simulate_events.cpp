#include "randomize/simulate_events.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <ranges>

#include "randomize/event_rows.hpp"

namespace driversweep::randomize {
namespace {

/// Chromosomes with equal numbers of consecutive genes.
struct Genome {
  std::size_t gene_count;
  std::size_t chromosome_count = std::clamp<std::size_t>(gene_count / 10, 2, 22);

  [[nodiscard]] std::size_t get_chromosome_index(std::size_t gene) const {
    return gene * chromosome_count / gene_count;
  }
  [[nodiscard]] Chromosome get_chromosome(std::size_t gene) const {
    return static_cast<Chromosome>(get_chromosome_index(gene) + 1);
  }
  [[nodiscard]] std::size_t get_first_gene(std::size_t chromosome_index) const {
    return (chromosome_index * gene_count + chromosome_count - 1) / chromosome_count;
  }
};

/// Returns the amplifications and the deletions. The first two chromosomes each have a recurrent peak.
std::array<Alterations, 2> draw_copy_number_runs(std::span<const SimulatedGene> genes, std::size_t sample_count,
                                                 RandomStream& random) {
  const Genome genome{genes.size()};
  std::array<SparseRows<SampleId, GeneId>, 2> calls;
  for (std::size_t sample = 0; sample < sample_count; ++sample) {
    const double instability = std::exp(0.6 * draw_normal(random));
    std::array<Genes, 2> rows;
    for (std::size_t chromosome = 0; chromosome < genome.chromosome_count; ++chromosome) {
      const bool is_peak = chromosome < 2;
      if (random.draw_uniform() >= instability * (is_peak ? 0.1 : 0.04)) continue;
      const std::size_t first_gene = genome.get_first_gene(chromosome);
      const std::size_t length = genome.get_first_gene(chromosome + 1) - first_gene;
      const std::size_t centre = is_peak ? length / 2 : random.draw_below(length);
      const std::size_t run_begin = centre - std::min<std::size_t>(centre, 1 + random.draw_below(4));
      const std::size_t run_end = std::min(length, centre + 2 + random.draw_below(4));
      Genes& row = rows.at(is_peak ? chromosome : random.draw_below(2));
      for (std::size_t gene = first_gene + run_begin; gene < first_gene + run_end; ++gene)
        if (genes[gene].role == SimulatedGene::Role::passenger) row.push_back(to_gene_id(gene));
    }
    for (const auto [kind_calls, row] : std::views::zip(calls, rows)) kind_calls.push_row(row);
  }
  return {calls[0].get_transpose(genes.size()), calls[1].get_transpose(genes.size())};
}

VariantClass draw_variant_class(SimulatedGene::Role role, RandomStream& random) {
  using enum VariantClass;
  if (role == SimulatedGene::Role::oncogene) return missense;
  if (random.draw_uniform() >= (role == SimulatedGene::Role::passenger ? 0.12 : 0.6)) return missense;
  constexpr std::array truncating_classes{nonsense, nonsense, nonsense, frameshift, frameshift, splice_site};
  return truncating_classes.at(random.draw_below(truncating_classes.size()));
}

/// An oncogene has 70% of its missense mutations in two codons.
std::vector<Mutation> draw_records(std::span<const SimulatedGene> genes, std::size_t sample_count,
                                   RandomStream& random) {
  constexpr std::uint32_t gene_spacing = 100'000;
  const Genome genome{genes.size()};
  std::vector<Mutation> records;
  std::vector<bool> has_record(sample_count);
  const auto add_record = [&](std::size_t gene, SampleId sample, VariantClass variant_class) {
    const std::uint32_t codon_count = genes[gene].codon_count;
    const bool is_hotspot = genes[gene].role == SimulatedGene::Role::oncogene &&
                            variant_class == VariantClass::missense && random.draw_uniform() < 0.7;
    const std::uint32_t codon =
        1 + (is_hotspot ? codon_count / (2 + random.draw_below(2)) : random.draw_below(codon_count));
    const auto gene_offset =
        static_cast<std::uint32_t>(gene - genome.get_first_gene(genome.get_chromosome_index(gene)));
    const std::uint32_t reference = (codon + gene_offset) % 4;
    const std::uint32_t alternate = (reference + 1 + random.draw_below(3)) % 4;
    records.push_back({sample, to_gene_id(gene), (gene_offset + 1) * gene_spacing + 3 * codon, codon, variant_class,
                       genome.get_chromosome(gene), static_cast<Base>(reference + 1),
                       variant_class == VariantClass::frameshift ? Base::other : static_cast<Base>(alternate + 1)});
    has_record[to_index(sample)] = true;
  };
  for (std::size_t gene = 0; gene < genes.size(); ++gene) {
    for (const SampleId sample : genes[gene].mutated_samples)
      add_record(gene, sample, draw_variant_class(genes[gene].role, random));
    for (const SampleId sample : genes[gene].silent_samples) add_record(gene, sample, VariantClass::silent);
  }
  for (std::size_t sample = 0; sample < sample_count; ++sample)
    if (!has_record[sample]) add_record(random.draw_below(genes.size()), to_sample_id(sample), VariantClass::silent);
  std::ranges::sort(records);
  return records;
}

}  // namespace

double draw_normal(RandomStream& random) {
  const double radius = std::sqrt(-2 * std::log1p(-random.draw_uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.draw_uniform());
}

void add_simulated_events(std::span<const SimulatedGene> genes, bool has_copy_number, RandomStream& random,
                          Study& study) {
  const Genome genome{genes.size()};
  study.mutations = draw_records(genes, study.samples.size(), random);
  const auto [amplified, deleted] = draw_copy_number_runs(genes, has_copy_number ? study.samples.size() : 0, random);
  std::vector<SampleId> copy_number_row;
  for (std::size_t index = 0; index < genes.size(); ++index) {
    const GeneId gene = to_gene_id(index);
    const auto add_event = [&](EventKind kind, std::span<const SampleId> samples) {
      if (samples.empty()) return;
      study.events.push_back({kind, {gene}, genome.get_chromosome(index)});
      study.event_samples.push_row(samples);
    };
    add_event(EventKind::mutation, genes[index].mutated_samples);
    add_event(EventKind::amplification, amplified[gene]);
    add_event(EventKind::deletion, deleted[gene]);
    copy_number_row.resize(amplified[gene].size() + deleted[gene].size());
    std::ranges::merge(amplified[gene], deleted[gene], copy_number_row.begin());
    study.copy_number.push_row(copy_number_row);
  }
  study.cohort.altered = unite_events(get_event_genes(study).get_transpose(genes.size()), study.event_samples);
}

}  // namespace driversweep::randomize
