#include "analysis/significance/stratified_overlaps.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

#include "driversweep/core/sorted.hpp"

namespace driversweep::analysis {
namespace {

constexpr double whole_set_prior = 0.1;  ///< Of the alternative that all pairs are exclusive.
constexpr double partner_prior = 0.4;    ///< That one alteration is exclusive with the most frequent one.

/// log(weight e^first + (1 - weight) e^second), without overflow.
double mix_log_values(double weight, double first, double second) {
  const double maximum = std::max(first, second);
  return maximum + std::log(weight * std::exp(first - maximum) + (1 - weight) * std::exp(second - maximum));
}

/// In the normal approximation, the log likelihood ratio of the log odds ratio -t is t d - t^2 V / 2, where d is the
/// expected minus the observed overlap. The prior has weight 0.8 on t = 0.7 and, for large cohorts, 0.2 on t = 0.2.
double compute_log_bayes_factor(const Overlap& overlap) {
  const auto compute_log_ratio = [&](double effect) {
    return effect * (overlap.expected - overlap.observed) - effect * effect * overlap.variance / 2;
  };
  return mix_log_values(0.8, compute_log_ratio(0.7), compute_log_ratio(0.2));
}

}  // namespace

StratifiedOverlaps::StratifiedOverlaps(const randomize::StratifiedModel& model, const EventSamples& event_samples)
    : model_{model},
      event_samples_{event_samples},
      event_carriers_(event_samples.get_row_count()),
      patient_masks_(model.matrix.get_patients().size()),
      stratum_counts_(model.strata.size()),
      anchor_factors_(model.strata.size()) {}

auto StratifiedOverlaps::find_carriers(std::span<const Member> members) -> std::unique_ptr<Carriers> {
  const randomize::Strata& strata = model_.strata;
  const randomize::BlockId block = members.front().block;
  auto carriers = std::make_unique<Carriers>();
  carriers->patients.reserve(event_samples_[members.front().event].size());
  for (const Member& member : members)
    for (const SampleId sample : event_samples_[member.event])
      if (const SampleId patient = model_.matrix.get_patients().get_patient(sample);
          std::exchange(patient_masks_[to_index(patient)], 1) == 0)
        carriers->patients.push_back(patient);
  for (const SampleId patient : carriers->patients) patient_masks_[to_index(patient)] = 0;
  for (const bool is_copy_number : {false, true}) {
    std::vector<StratumCount>& counts = carriers->counts[is_copy_number ? 1 : 0];
    counts.reserve(std::min(carriers->patients.size(), strata.size()));
    for (const SampleId patient : carriers->patients)
      if (const auto stratum = strata.get_stratum(patient, is_copy_number); stratum_counts_[to_index(stratum)]++ == 0)
        counts.push_back({stratum, 0, 0, 0});
    const bool is_own_kind = is_copy_number == model_.matrix.is_copy_number(block);
    for (auto& [stratum, count, spread, background_spread] : counts) {
      count = std::exchange(stratum_counts_[to_index(stratum)], 0);
      spread = count * (1 - count / static_cast<double>(strata.get_patients(stratum).size()));
      background_spread = is_own_kind && strata.is_background(block, stratum) ? spread : 0;
    }
  }
  return carriers;
}

void StratifiedOverlaps::collect_alterations(std::span<const GeneId> genes) {
  const randomize::BlockMatrix& matrix = model_.matrix;
  members_.clear();
  for (const GeneId gene : genes)
    for (const EventId event : matrix.get_events_by_gene()[gene])
      members_.push_back({matrix.get_block(event), event, gene});
  std::ranges::sort(members_);
  alterations_.clear();
  union_carriers_.clear();
  for (const auto members :
       members_ | std::views::chunk_by([](const Member& a, const Member& b) { return a.block == b.block; })) {
    std::unique_ptr<Carriers>& carriers =
        members.size() == 1 ? event_carriers_[to_index(members.front().event)] : union_carriers_.emplace_back();
    if (!carriers) carriers = find_carriers(members);
    alterations_.push_back({members, carriers.get(), matrix.is_copy_number(members.front().block)});
  }
  std::ranges::sort(alterations_, [](const Alteration& a, const Alteration& b) {
    return std::pair{b.carriers->patients.size(), a.members.front().block} <
           std::pair{a.carriers->patients.size(), b.members.front().block};
  });
}

/// The overlap in a stratum is hypergeometric, plus a covariance if both alterations are background. Each moment is a
/// product of a factor of the anchor and one of the partner.
void StratifiedOverlaps::add_anchor(std::size_t index) {
  const Carriers& carriers = *alterations_[index].carriers;
  for (const SampleId patient : carriers.patients) patient_masks_[to_index(patient)] |= 1U << index;
  for (const std::vector<StratumCount>& counts : carriers.counts)
    for (const auto& [stratum, count, spread, background_spread] : counts) {
      const auto size = static_cast<double>(model_.strata.get_patients(stratum).size());
      AnchorFactors& factors = anchor_factors_[to_index(stratum)];
      factors.count[index] = count / size;
      factors.spread[index] = spread / std::max(1.0, size - 1);
      factors.background_spread[index] = model_.strata.get_covariance_factor(stratum) * background_spread / size;
    }
}

auto StratifiedOverlaps::compute_moments(std::span<const StratumCount> partner_counts) const -> Moments {
  Moments moments;
  for (const auto [stratum, count, spread, background_spread] : partner_counts) {
    const AnchorFactors& factors = anchor_factors_[to_index(stratum)];
#pragma GCC unroll 6
    for (std::size_t anchor = 0; anchor < moments.expected.size(); ++anchor) {
      moments.expected[anchor] += factors.count[anchor] * count + factors.background_spread[anchor] * background_spread;
      moments.variance[anchor] += factors.spread[anchor] * spread;
    }
  }
  return moments;
}

/// A pair with a copy-number alteration uses the copy-number strata, so a mutation that is typical of stable genomes is
/// not exclusive with every amplification.
Overlap StratifiedOverlaps::compare_with_anchors(std::size_t index) {
  Alteration& partner = alterations_[index];
  // Each anchor has a 12-bit counter in `packed_counts`. The multiplication moves bit i of a mask to bit 12 i.
  constexpr std::size_t max_packed_count = 4095;
  std::array<std::uint32_t, max_anchor_count> shared_counts{};
  for (const auto patients : partner.carriers->patients | std::views::chunk(max_packed_count)) {
    std::uint64_t packed_counts = 0;
    for (const SampleId patient : patients)
      packed_counts += (patient_masks_[to_index(patient)] * 0x1002'0040'0801ULL) & 0x1'0010'0100'1001ULL;
    for (std::size_t anchor = 0; anchor < max_anchor_count; ++anchor)
      shared_counts[anchor] += (packed_counts >> (12 * anchor)) & max_packed_count;
  }
  std::array<std::optional<Moments>, 2> moments_by_kind;
  Overlap total;
  for (std::size_t anchor = 0; anchor < std::min(index, max_anchor_count); ++anchor) {
    if (std::ranges::find_first_of(partner.members, alterations_[anchor].members, {}, &Member::gene, &Member::gene) !=
        partner.members.end())
      continue;
    const std::size_t kind = alterations_[anchor].is_copy_number || partner.is_copy_number ? 1 : 0;
    std::optional<Moments>& moments = moments_by_kind[kind];
    if (!moments) moments = compute_moments(partner.carriers->counts[kind]);
    const Overlap overlap{static_cast<double>(shared_counts[anchor]), moments->expected[anchor],
                          moments->variance[anchor]};
    if (anchor == 0) partner.top_overlap = overlap;
    total += overlap;
  }
  return total;
}

Overlap StratifiedOverlaps::compute_overlap(std::span<const GeneId> genes) {
  collect_alterations(genes);
  Overlap total;
  if (alterations_.empty()) return total;
  const std::size_t anchor_count = std::min(alterations_.size() - 1, max_anchor_count);
  for (std::size_t index = 0; index < anchor_count; ++index) add_anchor(index);
  for (std::size_t index = 1; index < alterations_.size(); ++index) total += compare_with_anchors(index);
  for (const Alteration& anchor : std::span{alterations_}.first(anchor_count))
    for (const SampleId patient : anchor.carriers->patients) patient_masks_[to_index(patient)] = 0;
  std::ranges::fill(anchor_factors_, AnchorFactors{});
  return total;
}

ExclusivityEvidence StratifiedOverlaps::compute_exclusivity(std::span<const GeneId> genes) {
  const double whole_set_evidence = compute_log_bayes_factor(compute_overlap(genes));
  double partner_evidence = 0;
  double max_log_factor = 0;
  for (Alteration& partner : alterations_ | std::views::drop(1)) {
    partner.log_factor = compute_log_bayes_factor(partner.top_overlap);
    partner_evidence += mix_log_values(partner_prior, partner.log_factor, 0);
    max_log_factor = std::max(max_log_factor, partner.log_factor);
  }
  // Rounding makes replicates with equal counts tie with the observed value, also where it is 0.
  ExclusivityEvidence evidence{
      std::round(1e9 * mix_log_values(whole_set_prior, whole_set_evidence, partner_evidence)) / 1e9 + 0.0, {}};
  if (evidence.log_bayes_factor <= 0) return evidence;
  if (whole_set_evidence - partner_evidence > std::log((1 - whole_set_prior) / whole_set_prior)) {
    evidence.genes.assign_range(genes);
    return evidence;
  }
  const double min_log_factor = std::min(std::log(10.0), max_log_factor / 2);
  for (const auto [index, alteration] : std::views::enumerate(alterations_))
    if (index == 0 || alteration.log_factor > min_log_factor)
      evidence.genes.append_range(alteration.members | std::views::transform(&Member::gene));
  sort_unique(evidence.genes);
  return evidence;
}

}  // namespace driversweep::analysis
