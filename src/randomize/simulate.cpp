#include "randomize/simulate.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <string>
#include <utility>

#include "core/random.hpp"
#include "driversweep/core/error.hpp"
#include "randomize/simulate_events.hpp"

namespace driversweep::randomize {
namespace {

constexpr std::size_t module_size = 5;
constexpr std::size_t planted_pathway_size = 8;
constexpr std::size_t min_pathway_count = 30;
constexpr double max_burden = 6;  // As a multiple of the median.
constexpr std::array independent_driver_frequencies{0.3, 0.2, 0.12, 0.08};
constexpr std::array<std::uint32_t, 3> long_passenger_codon_counts{20'000, 12'000, 8'000};
constexpr double silent_mutation_ratio = 0.35;

/// Zero-padded names, so that bytewise order equals numeric order.
std::vector<std::string> make_numbered_names(std::string_view prefix, std::size_t count) {
  std::vector<std::string> names;
  for (std::size_t number = 1; number <= count; ++number)
    names.push_back(std::format("{}{:0{}}", prefix, number, std::to_string(count).size()));
  return names;
}

void validate_simulation_options(const SimulationOptions& options, std::size_t edge_count) {
  const std::size_t planted_gene_count =
      options.module_count * module_size + options.pair_count * 2 * planted_pathway_size;
  if (const std::size_t min_gene_count = 2 * planted_gene_count + 20; options.gene_count < min_gene_count)
    throw InputError{std::format(
        "{} genes are too few for {} modules and {} pairs; specify at least {} genes, or fewer modules or pairs",
        options.gene_count, options.module_count, options.pair_count, min_gene_count)};
  const std::size_t max_edge_count = options.gene_count * (options.gene_count - 1) / 4;
  if (edge_count < options.gene_count || edge_count > max_edge_count)
    throw InputError{std::format("{} edges are out of range for {} genes; specify {} to {} edges", edge_count,
                                 options.gene_count, options.gene_count, max_edge_count)};
  if (options.cancer_type_count < 1 || options.cancer_type_count > options.sample_count)
    throw InputError{std::format("{} cancer types are out of range for {} samples; specify 1 to {} types",
                                 options.cancer_type_count, options.sample_count, options.sample_count)};
}

class Simulator {
 public:
  explicit Simulator(const SimulationOptions& options)
      : options_{options}, background_genes_(options.gene_count), genes_(options.gene_count) {
    get_study().genes = GeneNames{make_numbered_names("G", options.gene_count)};
    get_study().samples = SampleNames{make_numbered_names("S", options.sample_count)};
    get_study().cancer_types = make_numbered_names("TYPE", options.cancer_type_count);
    for (std::size_t sample = 0; sample < options.sample_count; ++sample)
      get_study().cohort.cancer_type.push_back(static_cast<std::int32_t>(sample % options.cancer_type_count));
    for (const auto [index, gene] : std::views::enumerate(background_genes_)) gene = static_cast<GeneId>(index);
    random_.shuffle(background_genes_);
  }

  Simulation run(std::size_t edge_count) && {
    for (std::size_t module = 0; module < options_.module_count; ++module) plant_module();
    add_independent_drivers();
    add_pathways();
    add_known_genes();
    if (options_.frequent_gene_fraction > 0)
      plant_exclusive_alterations(take_genes(1), draw_samples(options_.frequent_gene_fraction));
    add_passengers();
    add_simulated_events(genes_, options_.has_copy_number, random_, get_study());
    add_network(edge_count);
    if (options_.has_clinical_data) add_clinical_data();
    return std::move(result_);
  }

 private:
  Study& get_study() { return result_.study; }
  GeneId draw_gene(const Genes& genes) { return genes[random_.draw_below(genes.size())]; }

  Genes take_genes(std::size_t count) {
    Genes genes(background_genes_.end() - static_cast<std::ptrdiff_t>(count), background_genes_.end());
    background_genes_.resize(background_genes_.size() - count);
    sort_unique(genes);
    return genes;
  }

  /// Returns `genes` plus up to `count` random background genes.
  Genes add_random_genes(Genes genes, std::size_t count) {
    for (; count > 0; --count) genes.push_back(draw_gene(background_genes_));
    sort_unique(genes);
    return genes;
  }

  std::vector<SampleId> draw_samples(double fraction) {
    std::vector<SampleId> samples;
    for (std::size_t sample = 0; sample < options_.sample_count; ++sample)
      if (random_.draw_uniform() < fraction) samples.push_back(to_sample_id(sample));
    return samples;
  }

  void plant_exclusive_alterations(const Genes& genes, std::span<const SampleId> samples) {
    for (const GeneId gene : genes)
      genes_[to_index(gene)].role =
          random_.draw_below(2) == 0 ? SimulatedGene::Role::oncogene : SimulatedGene::Role::tumour_suppressor;
    for (const SampleId sample : samples) genes_[to_index(draw_gene(genes))].mutated_samples.push_back(sample);
  }

  void link_all(const Genes& genes) {
    for (const auto [a, b] : std::views::cartesian_product(genes, genes)) add_link(a, b);
  }

  void add_independent_drivers() {
    const Genes& genes = result_.independent_drivers = take_genes(independent_driver_frequencies.size());
    for (const auto [gene, frequency] : std::views::zip(genes, independent_driver_frequencies))
      plant_exclusive_alterations({gene}, draw_samples(frequency));
    link_all(genes);
  }

  void add_link(GeneId a, GeneId b) {
    if (a != b) links_.emplace_back(std::min(a, b), std::max(a, b));
  }

  void plant_module() {
    const Genes& genes = result_.modules.emplace_back(take_genes(module_size));
    plant_exclusive_alterations(genes, draw_samples(options_.coverage));
    link_all(genes);
  }

  void plant_pair(Pathway& first, Pathway& second) {
    const std::vector<SampleId> samples = draw_samples(options_.coverage);
    for (Pathway* pathway : {&first, &second}) {
      pathway->genes = take_genes(planted_pathway_size);
      plant_exclusive_alterations(pathway->genes, samples);
    }
    for (std::size_t gene_index = 0; gene_index < planted_pathway_size; ++gene_index)
      add_link(first.genes[gene_index], second.genes[gene_index]);
    result_.pairs.push_back({first, second});
    std::ranges::sort(result_.pairs.back(), {}, &Pathway::name);
  }

  void add_pathways() {
    std::vector<Pathway>& pathways = get_study().pathway_inputs.pathways;
    for (std::string& name : make_numbered_names(
             "PATHWAY", std::max(min_pathway_count, options_.gene_count / 50) + 2 * options_.pair_count))
      pathways.push_back({std::move(name), {}, {}});
    random_.shuffle(pathways);
    for (std::size_t pair = 0; pair < options_.pair_count; ++pair)
      plant_pair(pathways[2 * pair], pathways[2 * pair + 1]);
    for (Pathway& pathway : pathways)
      if (pathway.genes.empty()) pathway.genes = add_random_genes({}, 8 + random_.draw_below(13));
    for (std::size_t pathway_index = 0; pathway_index < 2 * options_.pair_count; ++pathway_index)
      link_partners(pathways[pathway_index], pathway_index / 2, std::span{pathways}.subspan(2 * options_.pair_count));
    std::ranges::sort(pathways, {}, &Pathway::name);
  }

  /// Both pathways of a pair interact with the same other pathways, so their embeddings are close.
  void link_partners(const Pathway& pathway, std::size_t pair, std::span<const Pathway> other_pathways) {
    for (std::size_t gene_index = 0; gene_index < planted_pathway_size; ++gene_index) {
      const Genes& partner = other_pathways[(pair * planted_pathway_size + gene_index) % other_pathways.size()].genes;
      add_link(pathway.genes[gene_index], partner.front());
      add_link(pathway.genes[gene_index], partner.back());
    }
  }

  /// The reference and the gene sets omit one gene of each module, and include random background genes.
  void add_known_genes() {
    Genes known_genes = result_.independent_drivers;
    std::vector<Pathway> sets = get_study().pathway_inputs.pathways;
    const std::vector<std::string> names = make_numbered_names("PROCESS", result_.modules.size());
    for (std::size_t module = 0; module < names.size(); ++module) {
      const Genes listed_genes(result_.modules[module].begin() + 1, result_.modules[module].end());
      known_genes.insert(known_genes.end(), listed_genes.begin(), listed_genes.end());
      sets.push_back({names[module], add_random_genes(listed_genes, 6), {}});
    }
    get_study().references.push_back({"known", add_random_genes(known_genes, 5 + options_.gene_count / 50)});
    get_study().gene_sets.push_back({"processes", std::move(sets)});
  }

  /// Draws candidate samples by geometric skips at the probability of `max_burden`, then thins them by `burden`.
  void draw_passenger_samples(std::size_t type, double odds, std::span<const double> burden,
                              std::vector<SampleId>& samples) {
    const auto compute_probability = [odds](double weight) { return odds * weight / (1 + odds * weight); };
    const double max_probability = compute_probability(max_burden);
    const auto type_count = static_cast<double>(options_.cancer_type_count);
    for (auto position = static_cast<double>(type);; position += type_count) {
      position += type_count * std::floor(std::log1p(-random_.draw_uniform()) / std::log1p(-max_probability));
      if (position >= static_cast<double>(options_.sample_count)) return;
      const auto sample = static_cast<std::size_t>(position);
      if (random_.draw_uniform() * max_probability < compute_probability(burden[sample]))
        samples.push_back(to_sample_id(sample));
    }
  }

  void add_passengers() {
    std::vector<double> burden(options_.sample_count);
    for (double& weight : burden) weight = std::min(max_burden, std::exp(0.7 * draw_normal(random_)));
    const double median_odds = std::clamp(5 / static_cast<double>(options_.gene_count), 0.001, 0.005);
    constexpr double median_codon_count = SimulatedGene{}.codon_count;
    for (const GeneId gene : background_genes_)
      genes_[to_index(gene)].codon_count =
          static_cast<std::uint32_t>(median_codon_count * std::exp(std::clamp(draw_normal(random_), -2.0, 2.5)));
    for (const auto [gene, codon_count] : std::views::zip(background_genes_, long_passenger_codon_counts)) {
      genes_[to_index(gene)].codon_count = codon_count;
      result_.long_passengers.push_back(gene);
    }
    sort_unique(result_.long_passengers);
    for (SimulatedGene& gene : genes_) {
      for (std::size_t type = 0; type < options_.cancer_type_count; ++type) {
        const double odds =
            median_odds * gene.codon_count / median_codon_count * std::exp(options_.type_effect * draw_normal(random_));
        draw_passenger_samples(type, silent_mutation_ratio * odds, burden, gene.silent_samples);
        if (gene.role == SimulatedGene::Role::passenger)
          draw_passenger_samples(type, odds, burden, gene.mutated_samples);
      }
      sort_unique(gene.mutated_samples);
    }
  }

  /// Every gene has at least one edge; the other endpoints are drawn in proportion to log-normal weights.
  void add_network(std::size_t edge_count) {
    sort_unique(links_);
    const auto planted_links = links_;
    Genes weighted_genes;
    for (const GeneId gene : background_genes_)
      weighted_genes.insert(weighted_genes.end(),
                            1 + static_cast<std::size_t>(4 * std::exp(std::min(3.0, draw_normal(random_)))), gene);
    for (std::size_t gene = 0; gene < options_.gene_count; ++gene) {
      GeneId other = to_gene_id(gene);
      while (other == to_gene_id(gene)) other = draw_gene(weighted_genes);
      add_link(to_gene_id(gene), other);
    }
    for (sort_unique(links_); links_.size() < edge_count; sort_unique(links_)) {
      const std::size_t old_count = links_.size();
      for (std::size_t link_count = old_count; link_count < edge_count; ++link_count) {
        const GeneId a = draw_gene(weighted_genes);
        add_link(a, random_.draw_below(2) == 0 ? draw_gene(weighted_genes)
                                               : to_gene_id(random_.draw_below(options_.gene_count)));
      }
      const auto first_added = links_.begin() + static_cast<std::ptrdiff_t>(old_count);
      std::sort(first_added, links_.end());
      std::inplace_merge(links_.begin(), first_added, links_.end());
    }
    std::vector<Edge> edges;
    edges.reserve(links_.size());
    for (const auto& endpoints : links_) {
      const std::uint32_t percent =
          std::ranges::binary_search(planted_links, endpoints) ? 90 : 30 + random_.draw_below(70);
      edges.push_back({endpoints.first, endpoints.second, percent / 100.0});
    }
    get_study().networks.push_back({"simulated", std::nullopt, make_network(options_.gene_count, edges)});
  }

  /// The first module triples the hazard of the samples that it covers.
  void add_clinical_data() {
    std::vector<bool> is_at_risk(options_.sample_count);
    const Genes risk_genes = result_.modules.empty() ? Genes{} : result_.modules.front();
    for (const GeneId gene : risk_genes)
      for (const SampleId sample : genes_[to_index(gene)].mutated_samples) is_at_risk[to_index(sample)] = true;
    for (std::size_t sample = 0; sample < options_.sample_count; ++sample) {
      const double death_time = -std::log1p(-random_.draw_uniform()) * (is_at_risk[sample] ? 600 : 1800);
      const double censoring_time = 500 + 3000 * random_.draw_uniform();
      get_study().survival.push_back(
          {to_sample_id(sample), 1 + std::floor(std::min(death_time, censoring_time)), death_time < censoring_time});
    }
    add_expression(risk_genes, is_at_risk);
  }

  /// Module genes are overexpressed in tumours, and `risk_genes` more strongly where `is_at_risk` is true.
  void add_expression(const Genes& risk_genes, const std::vector<bool>& is_at_risk) {
    auto& [matrix, is_normal, patient] = get_study().expression;
    const std::size_t tumour_count =
        std::min(options_.sample_count, std::max<std::size_t>(100, 600'000 / options_.gene_count));
    for (std::size_t column = 0; column < tumour_count + std::min<std::size_t>(tumour_count, 40); ++column) {
      patient.emplace_back(to_sample_id(column % tumour_count));
      is_normal.push_back(column < tumour_count ? 0 : 1);
      matrix.columns.push_back(get_study().samples[*patient.back()] + (column < tumour_count ? "" : "-Normal"));
    }
    std::vector<double> tumour_shift(options_.gene_count);
    for (const Genes& module : result_.modules)
      for (const GeneId gene : module) tumour_shift[to_index(gene)] = 1.5;
    matrix.name = "expression.tsv";
    for (std::uint32_t gene = 0; gene < options_.gene_count; ++gene) {
      matrix.rows.push_back(gene);
      const double baseline = 6 + 4 * random_.draw_uniform();
      const double risk_shift = std::ranges::binary_search(risk_genes, to_gene_id(gene)) ? 2 : 0;
      for (std::size_t column = 0; column < matrix.columns.size(); ++column) {
        const double shift = column < tumour_count ? tumour_shift[gene] + (is_at_risk[column] ? risk_shift : 0) : 0;
        matrix.values.push_back(static_cast<float>(baseline + shift + draw_normal(random_)));
      }
    }
  }

  SimulationOptions options_;
  RandomStream random_{options_.seed, "simulate"};
  Simulation result_;
  Genes background_genes_;
  std::vector<SimulatedGene> genes_;
  std::vector<std::pair<GeneId, GeneId>> links_;
};

}  // namespace

Simulation simulate_study(const SimulationOptions& options) {
  const std::size_t edge_count = options.edge_count > 0 ? options.edge_count : 4 * options.gene_count;
  validate_simulation_options(options, edge_count);
  return Simulator{options}.run(edge_count);
}

}  // namespace driversweep::randomize
