#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "driversweep/core/error.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "randomize/curveball.hpp"
#include "randomize/shuffles.hpp"
#include "randomize/simulate.hpp"
#include "support/catch.hpp"

using namespace driversweep;
using namespace driversweep::randomize;

namespace {

Study make_small_study(std::uint64_t seed) {
  return simulate_study({.seed = seed,
                         .sample_count = 150,
                         .gene_count = 200,
                         .module_count = 2,
                         .pair_count = 1,
                         .has_clinical_data = false,
                         .has_copy_number = false})
      .study;
}

Dataset make_replicate(const Study& study, Randomization randomization, std::uint32_t replicate_number = 1) {
  return DatasetFactory{study, 7}.get_dataset({{}, 0, randomization, replicate_number});
}

std::map<std::pair<std::size_t, std::int32_t>, int> count_by_type(const Cohort& cohort) {
  std::map<std::pair<std::size_t, std::int32_t>, int> counts;
  for (std::size_t gene = 0; gene < cohort.get_gene_count(); ++gene)
    for (const SampleId sample : cohort.altered[to_gene_id(gene)])
      ++counts[{gene, cohort.cancer_type[to_index(sample)]}];
  return counts;
}

template <class Row, class Column>
std::multiset<std::vector<Column>> collect_rows(const SparseRows<Row, Column>& matrix) {
  std::multiset<std::vector<Column>> rows;
  for (std::size_t index = 0; index < matrix.get_row_count(); ++index) {
    const auto row = matrix[static_cast<Row>(index)];
    REQUIRE(std::ranges::adjacent_find(row, std::greater_equal{}) == row.end());
    rows.emplace(row.begin(), row.end());
  }
  return rows;
}

std::vector<double> compute_frequencies(const Cohort& cohort) {
  std::vector<double> values(cohort.get_gene_count());
  for (std::size_t gene = 0; gene < cohort.get_gene_count(); ++gene)
    values[gene] = cohort.get_frequency(to_gene_id(gene));
  return values;
}

/// Checks that all `state_count` states occur, and that Pearson's statistic is below its mean plus 4.5 standard
/// deviations.
template <class State>
void check_uniformity(const std::map<State, int>& histogram, std::size_t state_count, int draw_count) {
  REQUIRE(state_count > 10);
  CHECK(histogram.size() == state_count);
  const double expected = draw_count / static_cast<double>(state_count);
  const auto degrees_of_freedom = static_cast<double>(state_count - 1);
  double statistic = 0;
  for (const auto& [state, count] : histogram) statistic += (count - expected) * (count - expected) / expected;
  CHECK(statistic < degrees_of_freedom + 4.5 * std::sqrt(2 * degrees_of_freedom));
}

/// Gene g is altered in sample s where bit 4 g + s is set.
Cohort make_4x4_cohort(unsigned bits) {
  Cohort cohort{{}, std::vector<std::int32_t>(4, Cohort::no_type)};
  for (unsigned gene = 0; gene < 4; ++gene) {
    std::vector<SampleId> row;
    for (unsigned sample = 0; sample < 4; ++sample)
      if (((bits >> (4 * gene + sample)) & 1U) != 0) row.push_back(to_sample_id(sample));
    cohort.altered.push_row(row);
  }
  return cohort;
}

/// The graph on six genes with the pairs whose bits are set.
Network make_six_gene_network(unsigned bits) {
  std::vector<Edge> edges;
  for (std::size_t a = 0; a < 6; ++a)
    for (std::size_t b = 0; b < a; ++b, bits >>= 1U)
      if ((bits & 1U) != 0) edges.push_back({to_gene_id(a), to_gene_id(b)});
  return make_network(6, edges);
}

}  // namespace

TEST_CASE("fixed_margins preserves each sample's count and each gene's count in each cancer type") {
  const Study study = make_small_study(GENERATE(1U, 2U, 3U));
  const Dataset dataset = make_replicate(study, Randomization::fixed_margins);
  CHECK(*dataset.cohort != study.cohort);
  CHECK(compute_burdens(*dataset.cohort) == compute_burdens(study.cohort));
  CHECK(count_by_type(*dataset.cohort) == count_by_type(study.cohort));
  CHECK(collect_rows(dataset.cohort->altered).size() == study.genes.size());
  CHECK(dataset.network.get() == &study.networks[0].network);
}

TEST_CASE("a cancer type's fixed_margins replicate equals its subset of the full cohort's replicate") {
  const Study study = make_small_study(1);
  const Dataset type_dataset = DatasetFactory{study, 7}.get_dataset({1, 0, Randomization::fixed_margins, 1});
  CHECK(type_dataset.observed_samples.size() == 50);
  CHECK(*type_dataset.cohort ==
        select_samples(*make_replicate(study, Randomization::fixed_margins).cohort, type_dataset.observed_samples));
}

TEST_CASE("fixed_margins samples uniformly from the cohorts with the same margins") {
  const unsigned bits = GENERATE(0b0001'0110'0011'1101U, 0b1100'1100'0011'0011U);
  const Cohort initial = make_4x4_cohort(bits);
  std::size_t state_count = 0;
  for (unsigned other_bits = 0; other_bits < 1U << 16U; ++other_bits) {
    if (std::popcount(other_bits) != std::popcount(bits)) continue;
    const Cohort cohort = make_4x4_cohort(other_bits);
    state_count +=
        cohort.altered.offsets == initial.altered.offsets && compute_burdens(cohort) == compute_burdens(initial) ? 1
                                                                                                                 : 0;
  }
  constexpr int draw_count = 20'000;
  std::map<std::vector<SampleId>, int> histogram;
  for (int draw = 0; draw < draw_count; ++draw) {
    Curveball curveball{initial};
    curveball.run_trades({}, 1, "test", static_cast<std::uint64_t>(draw));
    ++histogram[curveball.to_cohort().altered.entries];
  }
  check_uniformity(histogram, state_count, draw_count);
}

TEST_CASE("rewire_network preserves degrees and confidences") {
  const Study study = make_small_study(GENERATE(1U, 2U, 3U));
  const Network& network = study.networks[0].network;
  const Dataset dataset = make_replicate(study, Randomization::rewire_network);
  CHECK(dataset.network->neighbours.offsets == network.neighbours.offsets);
  CHECK(std::ranges::is_permutation(dataset.network->confidence, network.confidence));
  const auto retained_count = std::ranges::count_if(network.get_edges(), [&](const Edge& edge) {
    return std::ranges::binary_search(dataset.network->neighbours[edge.a], edge.b);
  });
  CHECK(static_cast<std::size_t>(retained_count) < network.get_edge_count() / 4);
  CHECK(dataset.cohort.get() == &study.cohort);
}

TEST_CASE("rewire_network samples uniformly from the graphs with the same degrees") {
  const unsigned bits = GENERATE(0b01000'0010'001'11'1U, 0b10001'1000'100'10'1U);
  const Network initial = make_six_gene_network(bits);
  std::size_t state_count = 0;
  for (unsigned other_bits = 0; other_bits < 1U << 15U; ++other_bits)
    if (std::popcount(other_bits) == std::popcount(bits))
      state_count += make_six_gene_network(other_bits).neighbours.offsets == initial.neighbours.offsets ? 1 : 0;
  constexpr int draw_count = 20'000;
  std::map<Genes, int> histogram;
  RandomStream random{1, "test"};
  for (int draw = 0; draw < draw_count; ++draw) ++histogram[rewire_edges(initial, 10, random).neighbours.entries];
  check_uniformity(histogram, state_count, draw_count);
}

TEST_CASE("frequency_shuffle preserves each sample's count and permutes the frequencies among the altered genes") {
  const Study study = make_small_study(GENERATE(1U, 2U, 3U));
  const Dataset dataset = make_replicate(study, Randomization::frequency_shuffle);
  const std::vector<double> original_frequencies = compute_frequencies(study.cohort);
  CHECK(compute_burdens(*dataset.cohort) == compute_burdens(study.cohort));
  CHECK(collect_rows(dataset.cohort->altered).size() == study.genes.size());
  CHECK(dataset.heat == compute_frequencies(*dataset.cohort));
  for (std::size_t gene = 0; gene < original_frequencies.size(); ++gene)
    CHECK((original_frequencies[gene] > 0 || dataset.heat[gene] == 0));
  CHECK(std::ranges::max_element(dataset.heat) - dataset.heat.begin() !=
        std::ranges::max_element(original_frequencies) - original_frequencies.begin());
  CHECK(std::ranges::max(dataset.heat) > 0.6 * std::ranges::max(original_frequencies));
}

TEST_CASE("relabel_genes permutes rows and scores within degree bins and within the panel") {
  Study study = make_small_study(GENERATE(1U, 2U));
  study.panel.emplace();
  for (std::size_t gene = 0; gene < study.genes.size(); ++gene) {
    study.gene_scores.push_back(static_cast<double>(gene));  // Identifies the source gene.
    if (gene % 3 > 0) study.panel->push_back(to_gene_id(gene));
  }
  const Dataset dataset = make_replicate(study, Randomization::relabel_genes);
  CHECK(*dataset.cohort != study.cohort);
  CHECK(collect_rows(dataset.cohort->altered) == collect_rows(study.cohort.altered));
  for (std::size_t gene = 0; gene < study.genes.size(); gene += 3) CHECK(dataset.heat[gene] == study.gene_scores[gene]);
  for (const Genes& bin : bin_by_degree(*dataset.network, *study.panel, 20))
    for (const GeneId gene : bin) {
      const GeneId source = to_gene_id(static_cast<std::size_t>(dataset.heat[to_index(gene)]));
      CHECK(std::ranges::count(bin, source) == 1);
      CHECK(std::ranges::equal(dataset.cohort->altered[gene], study.cohort.altered[source]));
    }
}

TEST_CASE("relabel_genes permutes only altered genes if a panel is inferred") {
  Study study = simulate_study({.gene_count = 2000, .has_clinical_data = false}).study;
  const auto has_relabelled_unaltered_genes = [&] {
    const std::vector<double> original_frequencies = compute_frequencies(study.cohort);
    return !std::ranges::equal(original_frequencies, make_replicate(study, Randomization::relabel_genes).heat,
                               [](double a, double b) { return (a > 0) == (b > 0); });
  };
  CHECK(has_relabelled_unaltered_genes());
  Alterations panel_alterations;
  for (std::size_t gene = 0; gene < study.genes.size(); ++gene)
    panel_alterations.push_row(gene < 200 ? study.cohort.altered[to_gene_id(gene)] : std::span<const SampleId>{});
  study.cohort.altered = panel_alterations;
  CHECK_FALSE(has_relabelled_unaltered_genes());
}

TEST_CASE("degree bins have at least min_bin_size genes and never split a degree") {
  const Study study = make_small_study(1);
  const Network& network = study.networks[0].network;
  Genes all_genes;
  for (std::size_t gene = 0; gene < network.get_gene_count(); ++gene) all_genes.push_back(to_gene_id(gene));
  const std::vector<Genes> bins = bin_by_degree(network, all_genes, 30);
  REQUIRE(bins.size() > 2);
  for (const Genes& bin : bins) CHECK(bin.size() >= 30);
  for (std::size_t index = 1; index < bins.size(); ++index)
    CHECK(network.get_degree(bins[index - 1].back()) > network.get_degree(bins[index].front()));
  CHECK(bin_by_degree(network, all_genes, 1000).size() == 1);
}

TEST_CASE("bootstrap preserves the sample count and each sample's genes and cancer type") {
  const Study study = make_small_study(1);
  const auto collect_samples = [](const Cohort& cohort) {
    const auto genes_by_sample = cohort.altered.get_transpose(cohort.get_sample_count());
    std::set<std::pair<std::int32_t, Genes>> samples;
    for (std::size_t index = 0; index < cohort.get_sample_count(); ++index)
      samples.emplace(cohort.cancer_type[index],
                      Genes(genes_by_sample[to_sample_id(index)].begin(), genes_by_sample[to_sample_id(index)].end()));
    return samples;
  };
  const Dataset dataset = make_replicate(study, Randomization::bootstrap);
  CHECK(dataset.cohort->get_sample_count() == study.cohort.get_sample_count());
  CHECK(std::ranges::includes(collect_samples(study.cohort), collect_samples(*dataset.cohort)));
  CHECK(static_cast<double>(collect_samples(*dataset.cohort).size()) == Approx(150 * (1 - std::exp(-1))).margin(15));
  CHECK(dataset.heat == compute_frequencies(*dataset.cohort));
}

TEST_CASE("drop_edges removes a tenth of the edges and adds none") {
  const Study study = make_small_study(1);
  const std::vector<Edge> original_edges = study.networks[0].network.get_edges();
  const std::vector<Edge> remaining_edges = make_replicate(study, Randomization::drop_edges).network->get_edges();
  CHECK(original_edges.size() == 800);
  CHECK(remaining_edges.size() == 720);
  CHECK(std::ranges::all_of(remaining_edges,
                            [&](const Edge& edge) { return std::ranges::count(original_edges, edge) == 1; }));
}

TEST_CASE("a replicate depends on its key and not on earlier requests") {
  Study study = make_small_study(1);
  study.networks.push_back(make_small_study(2).networks[0]);
  DatasetFactory dataset_factory{study, 7};
  for (std::size_t index = 1; index < randomization_names.size(); ++index) {
    const auto randomization = static_cast<Randomization>(index);
    CAPTURE(get_name(randomization));
    const Dataset other_replicate = dataset_factory.get_dataset({{}, 1, randomization, 2});
    for (const DatasetKey key : {DatasetKey{{}, 0, randomization, 1},
                                 {{}, 1, randomization, 1},
                                 {{}, 1, randomization, 1},
                                 {2, 1, randomization, 1}}) {
      const Dataset dataset = dataset_factory.get_dataset(key);
      const Dataset uncached = DatasetFactory{study, 7}.get_dataset(key);
      CHECK(dataset.key == key);
      CHECK((*dataset.cohort == *uncached.cohort && *dataset.network == *uncached.network &&
             dataset.heat == uncached.heat));
      CHECK((*dataset.cohort != *other_replicate.cohort || *dataset.network != *other_replicate.network));
    }
  }
}

TEST_CASE("replicate digests match those of stored results") {
  const Study study = make_small_study(1);
  std::vector<std::uint32_t> digests;
  for (const Randomization randomization : list_randomizations()) {
    const Dataset dataset = make_replicate(study, randomization);
    std::uint32_t& digest = digests.emplace_back();
    for (const SampleId sample : dataset.cohort->altered.entries) digest = 31 * digest + std::uint32_t(sample);
    for (const GeneId gene : dataset.network->neighbours.entries) digest = 31 * digest + std::uint32_t(gene);
  }
  CHECK(digests == std::vector<std::uint32_t>{1362264942U, 2946426920U, 1023935328U, 3809549444U, 3662914964U,
                                              524228357U, 3556521692U});
}

TEST_CASE("genes outside the cohort and the network do not affect replicates") {
  const Study study = make_small_study(1);
  const auto pad_cohort = [](const Cohort& cohort) {
    Cohort padded{{}, cohort.cancer_type};
    for (std::size_t gene = 0; gene < 2 * cohort.get_gene_count(); ++gene)
      padded.altered.push_row(gene % 2 == 1 ? cohort.altered[to_gene_id(gene / 2)] : std::span<const SampleId>{});
    return padded;
  };
  const auto pad_network = [](const Network& network) {
    std::vector<Edge> edges = network.get_edges();
    for (Edge& edge : edges)
      edge = {to_gene_id(2 * to_index(edge.a) + 1), to_gene_id(2 * to_index(edge.b) + 1), edge.confidence};
    return make_network(2 * network.get_gene_count(), edges);
  };
  Study padded = study;
  padded.cohort = pad_cohort(study.cohort);
  for (Event& event : padded.events) event.genes = {to_gene_id(2 * to_index(event.genes.front()) + 1)};
  padded.networks[0].network = pad_network(study.networks[0].network);
  for (std::size_t index = 1; index < randomization_names.size(); ++index) {
    const auto randomization = static_cast<Randomization>(index);
    CAPTURE(get_name(randomization));
    CHECK(*make_replicate(padded, randomization).cohort == pad_cohort(*make_replicate(study, randomization).cohort));
    CHECK(*make_replicate(padded, randomization).network == pad_network(*make_replicate(study, randomization).network));
  }
}

TEST_CASE("heat is zero for unscored genes and outside heat_genes") {
  Study study = make_small_study(1);
  study.gene_scores.assign(study.genes.size(), 2.5);
  study.gene_scores[3] = NAN;
  study.heat_genes = Genes{to_gene_id(3), to_gene_id(5)};
  std::vector<double> expected(study.genes.size());
  expected[5] = 2.5;
  CHECK(DatasetFactory{study, 1}.get_dataset({}).heat == expected);
}

TEST_CASE("a simulation plants exclusive, interacting modules and pathways with the same samples") {
  const Simulation simulation = simulate_study({.has_clinical_data = false});
  const Cohort& cohort = simulation.study.cohort;
  const auto collect_samples = [&](const Genes& genes) {
    std::multiset<SampleId> samples;
    for (const GeneId gene : genes) samples.insert(cohort.altered[gene].begin(), cohort.altered[gene].end());
    return samples;
  };
  REQUIRE(simulation.modules.size() == 3);
  for (const Genes& module : simulation.modules) {
    const auto samples = collect_samples(module);
    CHECK(std::ranges::adjacent_find(samples) == samples.end());
    CHECK(static_cast<double>(samples.size()) == Approx(300).margin(50));
    CHECK(std::ranges::includes(simulation.study.networks[0].network.neighbours[module[0]],
                                std::span{module}.subspan(1)));
  }
  REQUIRE(simulation.pairs.size() == 2);
  for (const auto& [first, second] : simulation.pairs)
    CHECK(collect_samples(first.genes) == collect_samples(second.genes));
  CHECK(simulation.study.networks[0].network.get_edge_count() == 4000);
  CHECK_THROWS_WITH(simulate_study({.gene_count = 50}), contains_text("too few"));
  CHECK_THROWS_AS(simulate_study({.edge_count = 400'000}), InputError);
}
