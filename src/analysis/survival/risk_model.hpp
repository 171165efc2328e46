#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "analysis/survival/survival_models.hpp"
#include "core/random.hpp"

namespace driversweep::analysis {

/// Two groups of patients to compare.
struct PatientPartition {
  std::vector<SurvivalRecord> patients;  ///< Sorted by time.
  std::vector<std::uint8_t> high_mask;
};

/// Predicts risk from expression within one cancer type. It trains on half of the patients, the same half for every
/// group of genes, and classifies the other half as high or low risk.
class RiskModel {
 public:
  /// `patient_columns` holds the column of `expression` for each of `patients`.
  RiskModel(const Matrix& expression, TimeSortedPatients patients, std::span<const std::size_t> patient_columns,
            RandomStream random);

  /// The held-out patients whose risk is in the lower or upper tertile of the training risks. Returns nullopt if none
  /// of `genes` was measured.
  [[nodiscard]] std::optional<PatientPartition> partition_by_risk(std::span<const GeneId> genes);

 private:
  [[nodiscard]] const std::vector<double>& get_gene_risks(GeneId gene);

  const Matrix* expression_;
  std::vector<SurvivalRecord> training_patients_;
  std::vector<SurvivalRecord> held_out_patients_;
  std::vector<std::size_t> columns_;  ///< Training, then held-out patients.
  std::unordered_map<GeneId, std::vector<double>>
      risk_cache_;  ///< Parallel to `columns_`; empty for an unmeasured gene.
};

}  // namespace driversweep::analysis
