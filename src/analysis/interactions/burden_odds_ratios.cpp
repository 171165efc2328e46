#include "analysis/interactions/burden_odds_ratios.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>

namespace driversweep::analysis {
namespace {

/// Patients are compared only within batches of this size, so the cost is linear in the size of a stratum.
constexpr std::size_t max_batch_size = 256;

struct BatchLesion {
  randomize::BlockId block;
  std::uint32_t patient_index;  ///< Within the batch.
  std::uint32_t event_count;
};

struct PatientBatch {
  std::size_t stratum_index;
  std::size_t patient_count;
  std::vector<BatchLesion> lesions{};  ///< The background lesions, sorted by block.
};

std::vector<PatientBatch> make_patient_batches(const randomize::StratifiedModel& model) {
  const Cohort& carriers = model.matrix.get_carriers();
  struct Position {
    std::uint32_t batch_index;
    std::uint32_t patient_index;
  };
  std::vector<Position> positions(2 * carriers.get_sample_count());  // By patient: mutations, then copy number.
  std::vector<PatientBatch> batches;
  for (std::size_t index = 0; index < model.strata.size(); ++index) {
    const auto stratum = static_cast<randomize::StratumId>(index);
    for (const auto patients : model.strata.get_patients(stratum) | std::views::chunk(max_batch_size)) {
      for (std::uint32_t patient_index = 0; const SampleId patient : patients)
        positions[2 * to_index(patient) + (model.strata.get_stratum(patient, true) == stratum ? 1 : 0)] = {
            static_cast<std::uint32_t>(batches.size()), patient_index++};
      batches.push_back({index, patients.size()});
    }
  }
  const std::span<const std::uint32_t> event_counts = model.matrix.get_lesion_sizes();
  for (std::size_t index = 0, lesion = 0; index < carriers.get_gene_count(); ++index) {
    const randomize::BlockId block = to_gene_id(index);
    const bool is_copy_number = model.matrix.is_copy_number(block);
    for (const SampleId patient : carriers.altered[block]) {
      const Position position = positions[2 * to_index(patient) + (is_copy_number ? 1 : 0)];
      if (model.strata.is_background(block, model.strata.get_stratum(patient, is_copy_number)))
        batches[position.batch_index].lesions.push_back({block, position.patient_index, event_counts[lesion]});
      ++lesion;
    }
  }
  return batches;
}

/// The sums of n11 n00 and of n10 n01 over the 2 x 2 tables of all pairs of events.
struct ConcordanceSums {
  double concordant = 0;
  double discordant = 0;

  void operator+=(const ConcordanceSums& other) {
    concordant += other.concordant;
    discordant += other.discordant;
  }
  [[nodiscard]] double get_odds_ratio() const { return (concordant + 0.5) / (discordant + 0.5); }
};

/// Counts by pairs of patients instead of pairs of events: two events are concordant in two patients if only one of
/// them has both, and discordant if each has only one.
ConcordanceSums compute_concordance(const PatientBatch& batch) {
  // Entry (s, t) has the events that s shares with t, and by how much that lowers s's sum of squared lesion sizes. The
  // diagonal therefore has each patient's totals.
  struct SharedEvents {
    double count = 0;
    double square_sum = 0;
  };
  const std::size_t size = batch.patient_count;
  std::vector<SharedEvents> shared(size * size);
  const auto is_same_block = [](const BatchLesion& a, const BatchLesion& b) { return a.block == b.block; };
  for (const auto lesions : batch.lesions | std::views::chunk_by(is_same_block))
    for (const BatchLesion& lesion : lesions)
      for (const BatchLesion& other : lesions) {
        const double count = std::min(lesion.event_count, other.event_count);
        SharedEvents& entry = shared[lesion.patient_index * size + other.patient_index];
        entry.count += count;
        entry.square_sum += count * (2.0 * lesion.event_count - count);
      }
  ConcordanceSums sums;
  for (std::size_t patient = 0; patient < size; ++patient) {
    const SharedEvents total = shared[patient * (size + 1)];
    for (std::size_t other = 0; other < size; ++other) {
      const SharedEvents entry = shared[patient * size + other];
      const double private_count = total.count - entry.count;
      sums.concordant += (private_count * private_count - (total.square_sum - entry.square_sum)) / 2;
      sums.discordant += private_count * (shared[other * (size + 1)].count - entry.count) / 2;
    }
  }
  return sums;
}

}  // namespace

std::vector<OddsRatioRange> estimate_burden_odds_ratios(const randomize::StratifiedModel& model) {
  std::vector<ConcordanceSums> event_sums(model.strata.size());
  std::vector<ConcordanceSums> block_sums(model.strata.size());
  for (PatientBatch& batch : make_patient_batches(model)) {
    if (batch.lesions.empty()) continue;
    ConcordanceSums sums = compute_concordance(batch);
    event_sums[batch.stratum_index] += sums;
    if (std::ranges::max(batch.lesions, {}, &BatchLesion::event_count).event_count > 1) {
      for (BatchLesion& lesion : batch.lesions) lesion.event_count = 1;
      sums = compute_concordance(batch);
    }
    block_sums[batch.stratum_index] += sums;
  }
  std::vector<OddsRatioRange> ranges;
  for (const auto [events, blocks] : std::views::zip(event_sums, block_sums)) {
    const auto [min, max] = std::minmax({events.get_odds_ratio(), blocks.get_odds_ratio()});
    ranges.push_back({min, max});
  }
  return ranges;
}

}  // namespace driversweep::analysis
