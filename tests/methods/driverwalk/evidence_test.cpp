#include "methods/driverwalk/evidence.hpp"

#include <functional>
#include <ranges>

#include "methods/driverwalk/cases.hpp"
#include "methods/driverwalk/selection.hpp"
#include "support/catch.hpp"

using namespace driversweep;
using namespace driversweep::methods::driverwalk;
using driversweep::testing::NeutralCohort;

namespace {

Evidence compute_cohort_evidence(const NeutralCohort& cohort) {
  return compute_evidence(cohort.mutations, NeutralCohort::gene_count, NeutralCohort::patient_count);
}

/// E[λ^count · exp(−λ · rate)] for λ ~ Gamma(shape, mean 1), by the midpoint rule.
double integrate_gamma(double shape, double count, double rate) {
  constexpr double step = 0.02;
  double sum = 0;
  for (int index = -600; index < 250; ++index) {
    const double log_lambda = index * step;
    sum += std::exp(shape * std::log(shape) - std::lgamma(shape) + (shape + count) * log_lambda -
                    (shape + rate) * std::exp(log_lambda));
  }
  return sum * step;
}

/// The density of a gene's sites under a Poisson process that adds `effect` sites to the neutral ones.
double compute_naive_likelihood(const SiteTable& table, const Background& background, std::size_t gene_index,
                                double effect, const ConsequenceValues& fractions,
                                const std::function<double(std::size_t)>& get_ratio) {
  const MutatedGene& gene = table.genes[gene_index];
  ConsequenceValues rates;
  for (std::size_t index = 0; index < rates.size(); ++index)
    rates[index] = background.means[gene_index] * background.ratios[index] + effect * fractions[index];
  double density = 1;
  for (std::size_t index = gene.first_site; index < gene.end_site; ++index) {
    const std::size_t consequence = to_index(table.sites[index].consequence);
    density *= background.means[gene_index] * background.ratios[consequence] +
               effect * fractions[consequence] * table.sites[index].burden_ratio * get_ratio(index);
  }
  const ConsequenceValues& counts = gene.site_counts;
  return density *
         integrate_gamma(background.shape, counts[0] + counts[1] + counts[2], rates[0] + rates[1] + rates[2]) *
         integrate_gamma(4, counts[3] + counts[4], rates[3] + rates[4]) /
         (1 - integrate_gamma(background.shape, 0, rates[1] + rates[2]) * integrate_gamma(4, 0, rates[3] + rates[4]));
}

}  // namespace

TEST_CASE("sites count each patient once") {
  const GeneId gene{1};
  const std::vector<PatientMutation> mutations{
      {.gene = gene, .patient = 0, .codon = 12},
      {.gene = gene, .patient = 0, .codon = 12},
      {.gene = gene, .patient = 1, .codon = 12},
      {.gene = gene, .patient = 2, .codon = 13},
      {.gene = gene, .patient = 0, .codon = 12, .consequence = Consequence::silent},
      {.gene = gene, .patient = 1, .codon = 300, .consequence = Consequence::frameshift},
      {.gene = gene, .patient = 1, .position = 12, .consequence = Consequence::nonsense},
      {.gene = gene, .patient = 0},
      {.gene = gene, .patient = 1}};
  const SiteTable table = tabulate_sites(mutations, 3, 3);
  REQUIRE(table.genes.size() == 1);
  const MutatedGene& result = table.genes.front();
  CHECK(result.site_counts == ConsequenceValues{1, 4, 1, 1, 0});
  CHECK(result.silent_count == 1);
  CHECK(result.missense_count == 3);
  CHECK(result.truncating_count == 1);
  CHECK(result.hotspot.codon == 12);
  CHECK(result.hotspot.patient_count == 2);
  CHECK(result.protein_length == 400);
}

TEST_CASE("the Bayes factor matches numerical integration") {
  NeutralCohort cohort{GENERATE(1U, 2U)};
  cohort.add_driver(0, Consequence::missense, 9, 0);
  cohort.add_driver(1, Consequence::frameshift, 7, 9);
  const SiteTable table = tabulate_sites(cohort.mutations, NeutralCohort::gene_count, NeutralCohort::patient_count);
  const Background background = fit_background(table);
  const std::vector<RecurrenceRatios> recurrence = compute_recurrence_ratios(table, background);
  const std::vector<double> actual = compute_log_bayes_factors(table, background, recurrence);

  std::vector<double> means = background.means;
  std::ranges::sort(means);
  ConsequenceValues neutral_fractions = background.ratios;
  for (double& fraction : neutral_fractions) fraction /= 1 + background.ratios[3] + background.ratios[4];
  for (std::size_t gene = 0; gene < 8; ++gene) {
    const double unit = 1.5 * std::sqrt(1 + means[means.size() / 2]) + background.means[gene] / 4;
    const auto compute_driver = [&](const ConsequenceValues& fractions, double hotspot_fraction) {
      double sum = 0;
      for (const double effect : {0.5, 1.25, 3.0, 8.0, 20.0, 50.0})
        sum += compute_naive_likelihood(table, background, gene, effect * unit, fractions, [&](std::size_t site) {
          return 1 - hotspot_fraction + hotspot_fraction * recurrence[site].hotspot;
        });
      return sum / 6;
    };
    const double selected = 0.4 * compute_driver({0, 0.95, 0, 0, 0.05}, 1) +
                            0.4 * compute_driver({0, 0.25, 0.48, 0.25, 0.02}, 0.1) +
                            0.2 * compute_driver({0, 0.68, 0.2, 0.1, 0.02}, 0.3);
    const auto get_artefact_ratio = [&](std::size_t site) { return recurrence[site].artefact; };
    double neutral = compute_naive_likelihood(table, background, gene, 0, neutral_fractions, get_artefact_ratio);
    for (const double effect : {0.5, 0.75, 1.0, 1.5, 2.25, 3.5})
      neutral +=
          4e-4 / 6 *
          compute_naive_likelihood(table, background, gene, effect * unit, neutral_fractions, get_artefact_ratio);
    CAPTURE(gene);
    CHECK(actual[gene] == Approx(0.85 * std::log(selected / neutral)).margin(1e-4));
  }
}

TEST_CASE("the background recovers the rate and the class ratios, whatever the drivers") {
  NeutralCohort cohort{3};
  cohort.add_driver(0, Consequence::nonsense, 90, 2);
  const SiteTable table = tabulate_sites(cohort.mutations, NeutralCohort::gene_count, NeutralCohort::patient_count);
  const Background background = fit_background(table);
  CHECK(background.is_outlier.front());
  CHECK(background.ratios[0] == Approx(0.25 / 0.95).margin(0.02));
  CHECK(background.ratios[2] == Approx(0.07 / 0.95).margin(0.012));
  double mean_sum = 0;
  double length_sum = 0;
  for (const auto& [gene, mean] : std::views::zip(table.genes, background.means)) {
    mean_sum += mean;
    length_sum += gene.protein_length;
  }
  CHECK(mean_sum / length_sum == Approx(0.012 * 0.95).epsilon(0.08));
}

TEST_CASE("a hotspot and a truncating excess are selected, and neutral genes are not") {
  NeutralCohort cohort{GENERATE(range(1U, 5U))};
  cohort.add_driver(0, Consequence::missense, 20, 0);
  cohort.add_driver(1, Consequence::nonsense, 20, 7);
  const std::string omitted = GENERATE("nothing", "silent", "codon");
  CAPTURE(omitted);
  if (omitted == "silent")
    std::erase_if(cohort.mutations,
                  [](const PatientMutation& record) { return record.consequence == Consequence::silent; });
  if (omitted == "codon")
    for (PatientMutation& record : cohort.mutations) record.codon = 0;
  const Evidence evidence = compute_cohort_evidence(cohort);
  CHECK(evidence.genes[0].log_bayes_factor > 7);
  CHECK(evidence.genes[1].log_bayes_factor > 7);
  CHECK(std::ranges::max(evidence.genes | std::views::drop(2) |
                         std::views::transform(&GeneEvidence::log_bayes_factor)) < 6);
}

TEST_CASE("without codons and positions, a long neutral gene is not selected, and a truncating excess is") {
  NeutralCohort cohort{GENERATE(range(1U, 5U))};
  for (int index = 0; index < 300; ++index) {
    const std::uint32_t draw = cohort.random.draw_below(NeutralCohort::patient_count + 29);
    cohort.add_mutation(0, draw < NeutralCohort::patient_count ? draw : 0, 1, cohort.draw_consequence());
  }
  cohort.add_driver(1, Consequence::nonsense, 20, 7);
  std::erase_if(cohort.mutations,
                [](const PatientMutation& record) { return record.consequence == Consequence::silent; });
  for (PatientMutation& record : cohort.mutations) record.codon = record.position = 0;
  const Evidence evidence = compute_cohort_evidence(cohort);
  CHECK(evidence.genes[0].log_bayes_factor < 3);
  CHECK(evidence.genes[1].log_bayes_factor > 7);
}

TEST_CASE("mutations of a hypermutated patient are weaker evidence") {
  NeutralCohort ordinary{5};
  NeutralCohort hypermutated{5};
  for (std::uint32_t index = 0; index < 8; ++index) {
    ordinary.add_mutation(0, 1 + index, 10 + index, Consequence::nonsense);
    hypermutated.add_mutation(0, 0, 10 + index, Consequence::nonsense);
  }
  CHECK(compute_cohort_evidence(ordinary).genes[0].log_bayes_factor >
        compute_cohort_evidence(hypermutated).genes[0].log_bayes_factor + 3);
}

TEST_CASE("a recurrent indel is weaker evidence where indels recur in other genes") {
  NeutralCohort stable{6};
  stable.add_driver(0, Consequence::frameshift, 12, 0);
  NeutralCohort unstable = stable;
  for (std::uint32_t gene = 1; gene < 200; ++gene) unstable.add_driver(gene, Consequence::frameshift, 2 + gene % 5, 0);
  CHECK(compute_cohort_evidence(stable).genes[0].log_bayes_factor >
        compute_cohort_evidence(unstable).genes[0].log_bayes_factor + 1);
}

TEST_CASE("the evidence does not depend on the order of the mutations") {
  NeutralCohort cohort{7};
  const Evidence expected = compute_cohort_evidence(cohort);
  cohort.random.shuffle(cohort.mutations);
  CHECK(std::ranges::equal(compute_cohort_evidence(cohort).genes, expected.genes, {}, &GeneEvidence::log_bayes_factor,
                           &GeneEvidence::log_bayes_factor));
}

TEST_CASE("degenerate cohorts give finite evidence") {
  const std::uint32_t patient_count = GENERATE(1U, 2U, 30'000U);
  std::vector<PatientMutation> mutations;
  mutations.reserve(patient_count + 1);
  for (std::uint32_t patient = 0; patient < patient_count; ++patient)
    mutations.push_back({.gene = GeneId{0}, .patient = patient, .codon = 600, .consequence = Consequence::missense});
  mutations.push_back({.gene = GeneId{1}, .consequence = Consequence::frameshift});
  for (const GeneEvidence& gene : compute_evidence(mutations, 2, patient_count).genes) {
    CHECK(std::isfinite(gene.log_bayes_factor));
    CHECK(std::isfinite(gene.expected_count));
  }
  CHECK(list_candidates(compute_evidence({}, 2, patient_count)).empty());
}
