#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/scores/point_scores.hpp"
#include "analysis/survival/log_rank_null.hpp"
#include "analysis/survival/risk_model.hpp"
#include "driversweep/core/dataset.hpp"

namespace driversweep::analysis {

/// Permutation null distributions, keyed by cancer type and minimum group size. They are valid for every task of a
/// study.
using SurvivalNulls = std::map<std::pair<std::string, std::size_t>, LogRankNull>;

/// Tests whether a group of genes is associated with survival, within each cancer type: by its expression if that was
/// measured, else by its alteration status.
class SurvivalTests {
 public:
  SurvivalTests(const Study& study, const Dataset& dataset, std::uint64_t seed, SurvivalNulls& nulls);

  /// Tests the task's next distinct group. `genes` must outlive this object.
  void add(const Genes& genes, std::span<const SampleId> covered_samples);

  /// Writes the tables `survival` and `survival_curves`.
  void write(PointScores& point);

 private:
  /// The patients of one cancer type who have survival records.
  struct Stratum {
    std::string name;
    std::vector<SurvivalRecord> patients{};  ///< Sorted by time, with the dataset's sample ids.
    std::optional<RiskModel> model{};
  };

  struct Test {
    const Genes* genes;
    Stratum* stratum;
    bool uses_expression;
    LogRankResult log_rank;
    PermutationTest permutation_test;
  };

  void fit_risk_models(const Dataset& dataset);
  void set_covered_mask(std::span<const SampleId> covered_samples);
  [[nodiscard]] std::vector<std::uint8_t> get_alteration_mask(const Stratum& stratum) const;
  [[nodiscard]] LogRankNull& get_null_distribution(const Stratum& stratum, std::size_t group_size);
  [[nodiscard]] PermutationTest run_risk_permutation_test(const Test& test, TimeSortedPatients compared_patients) const;
  [[nodiscard]] PatientPartition make_patient_partition(const Test& test);
  [[nodiscard]] Table build_curve_table(const TestRows<Test>& rows, const std::string& number_column_name);

  const Study& study_;
  const Cohort& cohort_;
  std::uint64_t seed_;
  SurvivalNulls& nulls_;
  std::vector<Stratum> strata_;
  std::vector<std::uint8_t> covered_mask_;  ///< By sample: whether the current group covers it.
  std::vector<std::vector<Test>> tests_;    ///< For each distinct group.
};

}  // namespace driversweep::analysis
