#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "analysis/survival/log_rank_null.hpp"
#include "support/catch.hpp"
#include "support/scored_study.hpp"

namespace driversweep::analysis {
namespace {

using namespace testing;

/// Adds expression for the first `gene_count` genes; column i is sample i, and columns from `tumour_count` on are
/// normal.
void add_expression(Study& study, std::size_t gene_count, std::size_t tumour_count, std::size_t normal_count,
                    const std::function<double(std::size_t, std::size_t)>& get_value) {
  auto& [matrix, normal, sample] = study.expression;
  matrix.columns = make_numbered_names("C", tumour_count + normal_count);
  for (std::size_t column = 0; column < tumour_count + normal_count; ++column) {
    normal.push_back(column >= tumour_count ? 1 : 0);
    sample.emplace_back(to_sample_id(column % tumour_count));
  }
  for (std::uint32_t gene = 0; gene < gene_count; ++gene) {
    matrix.rows.push_back(gene);
    for (std::size_t column = 0; column < tumour_count + normal_count; ++column)
      matrix.values.push_back(float(get_value(gene, column)));
  }
}

void add_survival(Study& study, RandomStream& random, const std::function<double(std::size_t)>& get_hazard) {
  study.survival.clear();
  for (std::size_t sample = 0; sample < study.cohort.get_sample_count(); ++sample) {
    const double death_time = std::ceil(-20 * std::log(1 - random.draw_uniform()) / get_hazard(sample));
    const double censoring_time = 1 + random.draw_below(60);
    study.survival.push_back(
        {to_sample_id(sample), std::min(death_time, censoring_time), death_time <= censoring_time});
  }
}

/// The accuracy of naive repeated cross-validation, with independently drawn folds.
double compute_naive_accuracy(const Expression& expression, const Genes& genes, RandomStream& random) {
  std::array<std::vector<std::size_t>, 2> classes;
  for (std::size_t column = 0; column < expression.is_normal.size(); ++column)
    classes[expression.is_normal[column]].push_back(column);
  const std::size_t class_size = std::min(classes[0].size(), classes[1].size());
  const auto compute_distance = [&](std::size_t a, std::size_t b) {
    double sum = 0;
    for (const GeneId gene : genes) {
      const auto row = expression.matrix.get_row(to_index(gene));
      sum += std::pow(row[a] - row[b], 2);
    }
    return sum;
  };
  double correct_count = 0;
  for (int repeat = 0; repeat < 200; ++repeat) {
    for (auto& members : classes) random.shuffle(members);
    for (std::size_t test_index = 0; test_index < 2 * class_size; ++test_index) {
      std::pair<double, std::size_t> nearest{HUGE_VAL, 0};
      for (std::size_t training_index = 0; training_index < 2 * class_size; ++training_index)
        if (training_index / 2 % 5 != test_index / 2 % 5)
          nearest = std::min(nearest, {compute_distance(classes[test_index % 2][test_index / 2],
                                                        classes[training_index % 2][training_index / 2]),
                                       training_index % 2});
      correct_count += nearest.second == test_index % 2 ? 1 : 0;
    }
  }
  return correct_count / double(400 * class_size);
}

TEST_CASE("MCAS equals the accuracy of naive cross-validation, also with unequal classes") {
  const std::size_t tumour_count = GENERATE(14, 40);
  RandomStream random{1, "mcas", tumour_count};
  Study study = make_study_from_predicate(5, tumour_count, [](auto...) { return true; });
  add_expression(study, 4, tumour_count, 14, [&](std::size_t gene, std::size_t column) {
    return random.draw_uniform() + (column < tumour_count ? 0 : gene == 3 ? 5 : 0.3);
  });
  const Tables tables = score_modules(study, {make_gene_range(0, 3), make_gene_range(3, 5), make_gene_range(4, 5)});
  const auto mcas = tables.at("modules").get_reals("mcas");
  CHECK(mcas[0] == Approx(compute_naive_accuracy(study.expression, make_gene_range(0, 3), random)).margin(0.025));
  CHECK(mcas[1] == 1);
  CHECK(std::isnan(mcas[2]));
  CHECK(tables.at("points").get_reals("mcas")[0] == (mcas[0] + 1) / 2);
}

TEST_CASE("MCAS is near 0.5 for uninformative labels, with ties and missing values") {
  RandomStream random{1, "no signal"};
  Study study = make_study_from_predicate(200, 90, [](auto...) { return false; });
  add_expression(study, 200, 90, 30,
                 [&](auto...) { return random.draw_below(20) == 0 ? missing_real : random.draw_below(3); });
  std::vector<Genes> modules;
  for (std::size_t first_gene = 0; first_gene < 200; first_gene += 2)
    modules.push_back(make_gene_range(first_gene, first_gene + 2));
  CHECK(score_modules(study, modules).at("points").get_reals("mcas")[0] == Approx(0.5).margin(0.02));
}

TEST_CASE("the permutation p of a log-rank test matches exhaustive enumeration of the groups of its size") {
  std::vector<SurvivalRecord> patients;
  for (const int time : {1, 1, 2, 3, 3, 3, 5, 8, 8, 9, 12, 12}) patients.push_back({{}, double(time), time % 4 != 0});
  const auto compute_group_log_rank = [&](unsigned member_mask) {
    std::vector<std::uint8_t> high_mask(patients.size());
    for (std::size_t patient = 0; patient < high_mask.size(); ++patient)
      high_mask[patient] = (member_mask >> patient) & 1U;
    return compute_log_rank(patients, high_mask);
  };
  const unsigned member_mask = GENERATE(0b1011U, 0b110100000000U, 0b000011110111U);
  const LogRankResult observed = compute_group_log_rank(member_mask);
  double group_count = 0, upper_tail_count = 0, lower_tail_count = 0;
  for (unsigned other_mask = 0; other_mask < 4096; ++other_mask) {
    if (std::popcount(other_mask) != std::popcount(member_mask)) continue;
    ++group_count;
    upper_tail_count +=
        compute_group_log_rank(other_mask).get_excess_events() > observed.get_excess_events() - 1e-9 ? 1 : 0;
    lower_tail_count +=
        compute_group_log_rank(other_mask).get_excess_events() < observed.get_excess_events() + 1e-9 ? 1 : 0;
  }
  double sum = 0;
  for (std::uint64_t run = 0; run < 100; ++run) {
    LogRankNull fresh_null{compute_log_rank_scores(patients), 2, 6, {1, "exact", run}};
    LogRankNull reused_null = fresh_null;
    CHECK(reused_null.run_test(compute_group_log_rank(0b111111U)).permutation_count > 1000);
    const PermutationTest test = fresh_null.run_test(observed);
    CHECK(reused_null.run_test(observed).permutation_count == test.permutation_count);
    sum += test.p;
  }
  CHECK(sum / 100 == Approx(2 * std::min(upper_tail_count, lower_tail_count) / group_count).epsilon(0.1));
}

TEST_CASE("a Cox coefficient is finite for uninformative data and for a likelihood without a maximum") {
  const std::vector<SurvivalRecord> patients{{{}, 1, true}, {{}, 2, true}, {{}, 3, true}, {{}, 4, false}};
  CHECK(fit_cox_coefficient(patients, std::vector<double>{2, 2, 2, 2}) == 0);
  CHECK(fit_cox_coefficient(std::vector<SurvivalRecord>(2), std::vector<double>{1, 2}) == 0);
  const double divergent_coefficient = fit_cox_coefficient(patients, std::vector<double>{1000, 3, 2, 1});
  CHECK((std::isfinite(divergent_coefficient) && divergent_coefficient > 0));
}

TEST_CASE("survival tests detect a high-risk module, by expression if measured and else by alteration") {
  RandomStream random{1, "harm"};
  const auto is_high_risk = [](std::size_t sample) { return sample % 3 == 0; };
  Study study = make_study_from_predicate(
      3, 400, [&](std::size_t gene, std::size_t sample) { return gene != 1 && is_high_risk(sample); });
  set_cancer_types(study, 2, [](std::size_t sample) { return int(sample / 200); });
  // Low expression increases the hazard; the normal tissue columns must not be used as tumour columns.
  add_expression(study, 2, 200, 200, [&](std::size_t gene, std::size_t column) {
    return random.draw_uniform() - (gene == 0 && column < 200 && is_high_risk(column) ? 2 : 0);
  });
  add_survival(study, random, [&](std::size_t sample) { return is_high_risk(sample) ? 8 : 1; });

  const Tables tables = score_modules(study, {make_gene_range(0, 2), make_gene_range(2, 3)});
  const Table& tests = tables.at("survival");
  CHECK(std::ranges::equal(tests.get_texts("basis"),
                           std::vector<std::string>{"expression", "alteration", "alteration", "alteration"}));
  CHECK(tests.get_integers("patients_high")[0] + tests.get_integers("patients_low")[0] < 90);
  CHECK(tests.get_integers("patients_high")[1] == 67);
  CHECK(tests.get_reals("p")[1] == 2e-5);
  for (std::size_t row = 0; row < tests.get_row_count(); ++row) {
    CHECK(tests.get_reals("q")[row] < 0.01);
    CHECK(tests.get_integers("events_high")[row] > tests.get_reals("expected_high")[row]);
  }
  const Table& curves = tables.at("survival_curves");
  CHECK(curves.get_texts("group").front() == "high risk");
  CHECK(curves.get_integers("at_risk").front() == tests.get_integers("patients_high")[0]);
  CHECK(curves.get_texts("group").back() == "not altered");

  const Table single_type_tests =
      score_result(study, make_solver_result(study, {{make_gene_range(0, 2)}}), {.subcohort = 0})
          .front()
          .at("survival");
  REQUIRE(single_type_tests.get_row_count() == 1);
  CHECK(single_type_tests.get_reals("statistic")[0] == tests.get_reals("statistic")[0]);
  CHECK(single_type_tests.get_reals("p")[0] == tests.get_reals("p")[0]);
}

TEST_CASE("survival that is unrelated to the genes rarely gives q < 0.05, even with very small groups") {
  RandomStream random{1, "unrelated"};
  Study study = make_study_from_predicate(24, 120, [&](auto...) { return random.draw_below(50) == 0; });
  set_cancer_types(study, 2, [](std::size_t sample) { return int(sample / 60); });
  add_expression(study, 24, 60, 0, [&](auto...) { return random.draw_uniform(); });
  std::vector<Genes> modules;
  for (std::size_t first_gene = 0; first_gene < 24; first_gene += 3)
    modules.push_back(make_gene_range(first_gene, first_gene + 3));
  int false_positive_count = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    add_survival(study, random, [](std::size_t) { return 0.5; });
    false_positive_count +=
        int(std::ranges::min(score_modules(study, modules, seed).at("survival").get_reals("q")) < 0.05);
  }
  CHECK(false_positive_count <= 28);
}

}  // namespace
}  // namespace driversweep::analysis
