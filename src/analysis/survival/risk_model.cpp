#include "analysis/survival/risk_model.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "analysis/scores/expression_values.hpp"
#include "core/quantile.hpp"

namespace driversweep::analysis {

RiskModel::RiskModel(const Matrix& expression, TimeSortedPatients patients,
                     std::span<const std::size_t> patient_columns, RandomStream random)
    : expression_{&expression} {
  // Stratify the split by event, so that both halves get equally many: events are often rare.
  std::vector<std::size_t> order(patients.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  std::ranges::stable_partition(order, [&](std::size_t patient) { return patients[patient].has_event; });
  std::vector<bool> training_mask(patients.size());
  for (std::size_t index = 0; index < order.size(); index += 2) training_mask[order[index]] = true;

  for (const bool is_training : {true, false}) {
    for (std::size_t patient = 0; patient < patients.size(); ++patient) {
      if (training_mask[patient] != is_training) continue;
      (is_training ? training_patients_ : held_out_patients_).push_back(patients[patient]);
      columns_.push_back(patient_columns[patient]);
    }
  }
}

/// The gene's expression times its Cox coefficient.
const std::vector<double>& RiskModel::get_gene_risks(GeneId gene) {
  const auto [entry, is_new] = risk_cache_.try_emplace(gene);
  if (!is_new) return entry->second;
  if (auto values = get_expression_values(*expression_, gene, columns_)) {
    const double coefficient =
        fit_cox_coefficient(training_patients_, std::span{*values}.first(training_patients_.size()));
    for (double& value : *values) value *= coefficient;
    entry->second = std::move(*values);
  }
  return entry->second;
}

std::optional<PatientPartition> RiskModel::partition_by_risk(std::span<const GeneId> genes) {
  std::vector<double> risk;
  for (const GeneId gene : genes) {
    const std::vector<double>& gene_risks = get_gene_risks(gene);
    if (risk.empty()) risk.resize(gene_risks.size());
    for (auto&& [total_risk, gene_risk] : std::views::zip(risk, gene_risks)) total_risk += gene_risk;
  }
  if (risk.empty()) return std::nullopt;

  const std::vector<double> training_risks(risk.begin(), risk.begin() + std::ssize(training_patients_));
  const double low_threshold = compute_quantile(training_risks, 1.0 / 3);
  const double high_threshold = compute_quantile(training_risks, 2.0 / 3);
  PatientPartition partition;
  for (std::size_t patient = 0; patient < held_out_patients_.size(); ++patient) {
    const double value = risk[training_patients_.size() + patient];
    // With many tied risks the thresholds can be equal; patients at that value belong to neither group.
    if ((value <= low_threshold) == (value >= high_threshold)) continue;
    partition.patients.push_back(held_out_patients_[patient]);
    partition.high_mask.push_back(value >= high_threshold ? 1 : 0);
  }
  return partition;
}

}  // namespace driversweep::analysis
