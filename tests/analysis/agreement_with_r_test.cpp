#include <cmath>
#include <numeric>

#include "analysis/scores/hypothesis_tests.hpp"
#include "analysis/survival/survival_models.hpp"
#include "support/catch.hpp"
#include "support/scored_study.hpp"

namespace driversweep::analysis {
namespace {

using DoubleVector = std::vector<double>;

struct SurvivalCase {
  DoubleVector time, event, covariate;
  std::vector<std::uint8_t> high_mask;
  double coefficient, chi_square, expected_high;
  DoubleVector survival, at_risk;
};

struct UrnCase {
  std::size_t hit_count, population_size, marked_count, draw_count;
  double log_p, fisher_p;
};

struct StrataCase {
  std::vector<int> cancer_types, covered_mask;
  double normal_p, exact_p;
};

struct AdjustmentCase {
  DoubleVector p;
  std::size_t test_count;
  DoubleVector q;
};

#include "analysis/r_answers.inc"

auto make_approx(double value) { return Approx(value).epsilon(1e-9); }

TEST_CASE("Cox coefficients, log-rank tests and Kaplan-Meier curves agree with R") {
  for (const SurvivalCase& test_case : survival_cases) {
    std::vector<SurvivalRecord> patients(test_case.time.size());
    for (std::size_t index = 0; index < patients.size(); ++index)
      patients[index] = {{}, test_case.time[index], test_case.event[index] == 1};
    CHECK(fit_cox_coefficient(patients, test_case.covariate) == Approx(test_case.coefficient).epsilon(1e-7));

    const LogRankResult test = compute_log_rank(patients, test_case.high_mask);
    CHECK(test.compute_chi_square() == make_approx(test_case.chi_square));
    CHECK(test.expected_high_event_count == make_approx(test_case.expected_high));
    const DoubleVector scores = compute_log_rank_scores(patients);
    CHECK(std::inner_product(scores.begin(), scores.end(), test_case.high_mask.begin(), 0.0) ==
          make_approx(test.get_excess_events()));

    const std::vector<CurveStep> curve = compute_kaplan_meier(patients);
    REQUIRE(curve.size() >= test_case.survival.size());
    for (std::size_t step = 0; step < test_case.survival.size(); ++step) {
      CHECK(curve[step].survival == make_approx(test_case.survival[step]));
      CHECK(curve[step].at_risk_count == test_case.at_risk[step]);
    }
    CHECK(curve.back().time == test_case.time.back());
    CHECK(curve.back().survival == make_approx(test_case.survival.back()));
  }
}

TEST_CASE("hypergeometric and Fisher tests agree with R, also where p underflows") {
  const Hypergeometric hypergeometric{7000};
  for (const UrnCase& test_case : urn_cases) {
    CAPTURE(test_case.hit_count, test_case.population_size);
    const double log_p = hypergeometric.compute_log_p(
        test_case.hit_count, {test_case.population_size, test_case.marked_count, test_case.draw_count});
    CHECK(log_p == make_approx(test_case.log_p));
    CHECK(std::exp(log_p) == make_approx(test_case.fisher_p));
  }
}

TEST_CASE("the burden-stratified cancer type test matches R, and approximates the exact test in the upper tail") {
  for (const StrataCase& test_case : strata_cases) {
    const std::size_t sample_count = test_case.cancer_types.size();
    // Gene 0 is the module; the other genes bring each sample to its target burden.
    Study study = testing::make_study_from_predicate(11, sample_count, [&](std::size_t gene, std::size_t sample) {
      return gene == 0 ? test_case.covered_mask[sample] == 1
                       : gene + test_case.covered_mask[sample] <= 1 + 10 * sample / sample_count;
    });
    testing::set_cancer_types(study, 2, [&](std::size_t sample) { return test_case.cancer_types[sample]; });
    const double p = testing::score_modules(study, {{to_gene_id(0)}}).at("cancer_types").get_reals("p")[1];
    CAPTURE(p, test_case.normal_p, test_case.exact_p);
    if (test_case.normal_p > 0.16)
      CHECK(p == make_approx(test_case.normal_p));
    else
      CHECK(std::log(p) == Approx(std::log(test_case.exact_p)).epsilon(0.15));
  }
}

TEST_CASE("Benjamini-Hochberg agrees with R") {
  for (const AdjustmentCase& test_case : adjustment_cases) {
    DoubleVector log_p(test_case.test_count);
    std::ranges::transform(test_case.p, log_p.begin(), [](double p) { return std::log(p); });
    for (std::size_t index = 0; index < test_case.p.size(); ++index) {
      CHECK(compute_q_values(test_case.p, test_case.test_count)[index] == make_approx(test_case.q[index]));
      CHECK(std::exp(compute_log_q_values(log_p)[index]) == make_approx(test_case.q[index]));
    }
  }
}

}  // namespace
}  // namespace driversweep::analysis
