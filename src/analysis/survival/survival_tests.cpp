#include "analysis/survival/survival_tests.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

#include "analysis/scores/expression_values.hpp"
#include "analysis/scores/group_measures.hpp"
#include "analysis/scores/hypothesis_tests.hpp"
#include "core/cohort_names.hpp"

namespace driversweep::analysis {
namespace {

/// Gives two held-out patients per tertile.
constexpr std::size_t min_model_patient_count = 12;

// The curves of all tests would be a hundred times the size of the other results.
constexpr std::size_t max_curve_test_count = 6;

std::string get_basis_name(bool uses_expression) { return uses_expression ? "expression" : "alteration"; }

std::string get_patient_group_name(bool uses_expression, bool is_high) {
  if (uses_expression) return is_high ? "high risk" : "low risk";
  return is_high ? "altered" : "not altered";
}

std::vector<CurveStep> compute_survival_curve(const PatientPartition& partition, bool is_high) {
  std::vector<SurvivalRecord> patients;
  for (const auto& [patient, high_flag] : std::views::zip(partition.patients, partition.high_mask))
    if ((high_flag != 0) == is_high) patients.push_back(patient);
  return compute_kaplan_meier(patients);
}

/// For each sample of `study`, its tumour expression column that sorts first by name.
std::vector<std::optional<std::size_t>> find_tumour_columns(const Study& study) {
  std::vector<std::optional<std::size_t>> column_by_sample(study.cohort.get_sample_count() +
                                                           study.hypermutated.names.size());
  for (const std::size_t column : sort_columns_by_name(study.expression.matrix)) {
    const std::optional<SampleId> sample = study.expression.sample[column];
    if (sample && study.expression.is_normal[column] == 0 && !column_by_sample[to_index(*sample)])
      column_by_sample[to_index(*sample)] = column;
  }
  return column_by_sample;
}

}  // namespace

SurvivalTests::SurvivalTests(const Study& study, const Dataset& data, std::uint64_t seed, SurvivalNulls& nulls)
    : study_{study}, cohort_{*data.cohort}, seed_{seed}, nulls_{nulls}, covered_mask_(cohort_.get_sample_count()) {
  for (const std::string& type : study.cancer_types) strata_.push_back({type});
  if (strata_.empty()) strata_.push_back({std::string{full_cohort_name}});
  for (std::size_t sample = 0; sample < cohort_.get_sample_count(); ++sample) {
    const std::int32_t type = study.cancer_types.empty() ? 0 : cohort_.cancer_type[sample];
    const SampleId id = data.observed_samples[sample];
    const auto record = std::ranges::lower_bound(study.survival, id, {}, &SurvivalRecord::sample);
    if (type != Cohort::no_type && record != study.survival.end() && record->sample == id)
      strata_[type].patients.push_back({to_sample_id(sample), record->time, record->has_event});
  }
  for (Stratum& stratum : strata_) std::ranges::stable_sort(stratum.patients, {}, &SurvivalRecord::time);
  fit_risk_models(data);
}

void SurvivalTests::fit_risk_models(const Dataset& dataset) {
  const auto column_by_sample = find_tumour_columns(study_);
  for (Stratum& stratum : strata_) {
    std::vector<SurvivalRecord> patients;
    std::vector<std::size_t> columns;
    for (const SurvivalRecord& patient : stratum.patients) {
      const auto column = column_by_sample[to_index(dataset.observed_samples[to_index(patient.sample)])];
      if (!column) continue;
      patients.push_back(patient);
      columns.push_back(*column);
    }
    if (patients.size() >= min_model_patient_count)
      stratum.model.emplace(study_.expression.matrix, patients, columns,
                            RandomStream{seed_, "survival/halves/" + stratum.name});
  }
}

void SurvivalTests::set_covered_mask(std::span<const SampleId> covered_samples) {
  std::ranges::fill(covered_mask_, 0);
  for (const SampleId sample : covered_samples) covered_mask_[to_index(sample)] = 1;
}

std::vector<std::uint8_t> SurvivalTests::get_alteration_mask(const Stratum& stratum) const {
  std::vector<std::uint8_t> high_mask(stratum.patients.size());
  std::ranges::transform(stratum.patients, high_mask.begin(),
                         [&](const SurvivalRecord& patient) { return covered_mask_[to_index(patient.sample)]; });
  return high_mask;
}

/// Group sizes within a factor of two share permutations, which bounds the cost for a small `group_size`.
LogRankNull& SurvivalTests::get_null_distribution(const Stratum& stratum, std::size_t group_size) {
  const std::pair key{stratum.name, std::bit_floor(group_size)};
  if (const auto iterator = nulls_.find(key); iterator != nulls_.end()) return iterator->second;
  const std::size_t min_group_size = key.second;
  const std::size_t max_group_size = std::min(2 * min_group_size - 1, stratum.patients.size() / 2);
  const RandomStream random{seed_, "survival/alteration/" + stratum.name, min_group_size};
  return nulls_.try_emplace(key, compute_log_rank_scores(stratum.patients), min_group_size, max_group_size, random)
      .first->second;
}

/// `compared_patients` differs for each group of genes, so its permutations cannot be cached.
PermutationTest SurvivalTests::run_risk_permutation_test(const Test& test, TimeSortedPatients compared_patients) const {
  const RandomStream random{seed_,
                            "survival/expression/" + test.stratum->name + "/" + study_.genes.join_names(*test.genes)};
  const std::size_t group_size = test.log_rank.get_smaller_group_size();
  return LogRankNull{compute_log_rank_scores(compared_patients), group_size, group_size, random}.run_test(
      test.log_rank);
}

void SurvivalTests::add(const Genes& genes, std::span<const SampleId> covered_samples) {
  set_covered_mask(covered_samples);
  std::vector<Test>& tests = tests_.emplace_back();
  for (Stratum& stratum : strata_) {
    const std::optional<PatientPartition> risk_partition =
        stratum.model ? stratum.model->partition_by_risk(genes) : std::nullopt;
    const LogRankResult observed = risk_partition
                                       ? compute_log_rank(risk_partition->patients, risk_partition->high_mask)
                                       : compute_log_rank(stratum.patients, get_alteration_mask(stratum));
    if (observed.variance <= 0) continue;
    Test& test = tests.emplace_back(Test{&genes, &stratum, risk_partition.has_value(), observed, {}});
    test.permutation_test = risk_partition
                                ? run_risk_permutation_test(test, risk_partition->patients)
                                : get_null_distribution(stratum, observed.get_smaller_group_size()).run_test(observed);
  }
}

PatientPartition SurvivalTests::make_patient_partition(const Test& test) {
  if (test.uses_expression) return *test.stratum->model->partition_by_risk(*test.genes);
  set_covered_mask(CoveredSampleFinder{cohort_}.find_samples(*test.genes));
  return {test.stratum->patients, get_alteration_mask(*test.stratum)};
}

Table SurvivalTests::build_curve_table(const TestRows<Test>& rows, const std::string& number_column_name) {
  std::vector<std::size_t> top_rows(rows.get_tests().size());
  std::iota(top_rows.begin(), top_rows.end(), 0);
  std::ranges::stable_sort(top_rows, {}, [&](std::size_t row) { return rows.get_tests()[row]->permutation_test.p; });
  if (top_rows.size() > max_curve_test_count) top_rows.erase(top_rows.begin() + max_curve_test_count, top_rows.end());
  std::ranges::sort(top_rows);

  Table table;
  for (const std::size_t row : top_rows) {
    const Test& test = *rows.get_tests()[row];
    const PatientPartition partition = make_patient_partition(test);
    for (const bool is_high : {true, false})
      for (const CurveStep& step : compute_survival_curve(partition, is_high))
        table.add_row({{number_column_name, rows.get_group_number(row)},
                       {"cancer_type", test.stratum->name},
                       {"basis", get_basis_name(test.uses_expression)},
                       {"group", get_patient_group_name(test.uses_expression, is_high)},
                       {"time", step.time},
                       {"survival", step.survival},
                       {"at_risk", step.at_risk_count}});
  }
  return table;
}

void SurvivalTests::write(PointScores& point) {
  TestRows<Test> rows{point, [&](std::uint32_t group) { return std::span{tests_[group]}; }};
  if (!rows.get_tests().empty()) point.tables["survival_curves"] = build_curve_table(rows, point.number_column_name);
  const auto make_log_rank_getter = [](auto field) {
    return [field](const Test& test) { return std::invoke(field, test.log_rank); };
  };
  rows.add_column("cancer_type", [](const Test& test) { return test.stratum->name; });
  rows.add_column("basis", [](const Test& test) { return get_basis_name(test.uses_expression); });
  rows.add_column("patients_high", make_log_rank_getter(&LogRankResult::high_patient_count));
  rows.add_column("patients_low", make_log_rank_getter(&LogRankResult::low_patient_count));
  rows.add_column("events_high", make_log_rank_getter(&LogRankResult::high_event_count));
  rows.add_column("events_low", make_log_rank_getter(&LogRankResult::low_event_count));
  rows.add_column("expected_high", make_log_rank_getter(&LogRankResult::expected_high_event_count));
  rows.add_column("statistic", make_log_rank_getter(&LogRankResult::compute_chi_square));
  rows.add_column("permutations", [](const Test& test) { return test.permutation_test.permutation_count; });
  const std::vector<double> p = rows.get_values([](const Test& test) { return test.permutation_test.p; });
  rows.add_values("p", p);
  rows.add_values("q", compute_q_values(p, p.size()));
  point.tables["survival"] = std::move(rows).to_table();
}

}  // namespace driversweep::analysis
