#include "analysis/interactions/pair_tests.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

#include "core/cancellation.hpp"
#include "driversweep/core/sorted.hpp"

namespace driversweep::analysis {
namespace {

/// A gene's carriers among some patients. A carrier of several of its alterations counts equally toward each.
struct CarrierCounts {
  std::uint32_t total = 0;
  double background = 0;  ///< The carriers of a background mutation or fusion.
  double copy_number = 0;

  void add(const CarrierCounts& other) {
    total += other.total;
    background += other.background;
    copy_number += other.copy_number;
  }
  [[nodiscard]] CarrierCounts operator-(const CarrierCounts& other) const {
    return {total - other.total, background - other.background, copy_number - other.copy_number};
  }
};

struct GeneCounts {
  std::vector<CarrierCounts> by_patient;  ///< Parallel to AlteredGene::patients.
  std::vector<std::uint32_t> strata;      ///< The strata in which the gene is altered.
  std::vector<CarrierCounts> by_stratum;  ///< Parallel to `strata`.
};

GeneCounts count_gene_carriers(const AlteredGene& gene, const randomize::Strata& strata,
                               const PairStrata& pair_strata) {
  GeneCounts counts{std::vector<CarrierCounts>(gene.patients.size()), {}, {}};
  for (const GeneAlteration& alteration : gene.alterations)
    for (auto position = gene.patients.begin(); const SampleId patient : alteration.patients) {
      position = std::find(position, gene.patients.end(), patient);
      const bool is_background =
          !alteration.is_copy_number && strata.is_background(alteration.block, strata.get_stratum(patient, false));
      counts.by_patient[position - gene.patients.begin()].add(
          {1, is_background ? 1.0 : 0.0, alteration.is_copy_number ? 1.0 : 0.0});
    }
  std::vector<CarrierCounts> sums(pair_strata.strata.size());
  for (const auto [patient, carrier] : std::views::zip(gene.patients, counts.by_patient)) {
    carrier = {1, carrier.background / carrier.total, carrier.copy_number / carrier.total};
    sums[pair_strata.index_by_patient[to_index(patient)]].add(carrier);
  }
  for (std::uint32_t stratum = 0; stratum < sums.size(); ++stratum) {
    if (sums[stratum].total == 0) continue;
    counts.strata.push_back(stratum);
    counts.by_stratum.push_back(sums[stratum]);
  }
  return counts;
}

/// The odds ratio is the mean over the pairs of a carrier of each gene. It is 1 for a pair whose alterations are of
/// different kinds, or of which one is outside the background.
OddsRatioRange mix_odds_ratios(const PairStrata::Stratum& stratum, const CarrierCounts& first,
                               const CarrierCounts& second) {
  const double scale = 1 / std::max(1.0, static_cast<double>(first.total) * second.total);
  const double base = 1 + (stratum.mutation_odds_ratio - 1) * first.background * second.background * scale;
  const double weight = first.copy_number * second.copy_number * scale;
  return {base + (stratum.copy_number_odds_ratio.min - 1) * weight,
          base + (stratum.copy_number_odds_ratio.max - 1) * weight};
}

/// The fractions of a gene's carriers that have only mutations or fusions, and only copy number.
struct KindShares {
  double mutation;
  double copy_number;
};

KindShares compute_kind_shares(const AlteredGene& gene) {
  const auto compute_share_without = [&](bool is_copy_number) {
    std::vector<SampleId> patients;
    for (const GeneAlteration& alteration : gene.alterations)
      if (alteration.is_copy_number == is_copy_number) patients.append_range(alteration.patients);
    sort_unique(patients);
    return 1 - static_cast<double>(patients.size()) / static_cast<double>(gene.patients.size());
  };
  return {compute_share_without(true), compute_share_without(false)};
}

/// Omits a family of strata if at most 1% of the overlap can come from two alterations of its kind. As in
/// StratifiedOverlaps, a mutation is compared with copy number in the copy-number strata.
StrataKind select_strata_kind(const KindShares& first, const KindShares& second) {
  if (std::max(first.copy_number, second.copy_number) <= 0.1) return StrataKind::mutation;
  return first.mutation * second.mutation <= 0.01 ? StrataKind::copy_number : StrataKind::joint;
}

/// Tests one gene against others. The first gene's counts are dense, and those of the second are sparse.
class PairTester {
 public:
  PairTester(const randomize::Strata& strata, PairStrata pair_strata, std::span<const AlteredGene> genes)
      : genes_{genes},
        pair_strata_{std::move(pair_strata)},
        is_first_carrier_(pair_strata_.index_by_patient.size()),
        first_by_patient_(pair_strata_.index_by_patient.size()),
        first_by_stratum_(pair_strata_.strata.size()),
        is_linked_(pair_strata_.index_by_patient.size()),
        linked_by_stratum_(pair_strata_.strata.size()),
        shared_indices_(pair_strata_.strata.size()),
        margins_(pair_strata_.strata.size()),
        min_odds_ratios_(pair_strata_.strata.size()) {
    for (const AlteredGene& gene : genes) counts_.push_back(count_gene_carriers(gene, strata, pair_strata_));
  }

  void test_partners(std::uint32_t first_index, std::span<const std::uint32_t> second_indices,
                     std::vector<PairTest>& tests) {
    const AlteredGene& first = genes_[first_index];
    const GeneCounts& counts = counts_[first_index];
    for (const auto [patient, carrier] : std::views::zip(first.patients, counts.by_patient)) {
      first_by_patient_[to_index(patient)] = carrier;
      is_first_carrier_[to_index(patient)] = 1;
    }
    for (const auto [stratum, carriers] : std::views::zip(counts.strata, counts.by_stratum))
      first_by_stratum_[stratum] = carriers;
    for (const std::uint32_t second_index : second_indices) tests.push_back(test_pair(first_index, second_index));
    for (const SampleId patient : first.patients) is_first_carrier_[to_index(patient)] = 0;
    for (const std::uint32_t stratum : counts.strata) first_by_stratum_[stratum] = {};
  }

 private:
  struct LinkedCounts {
    std::uint32_t patient_count = 0;
    CarrierCounts first;
    CarrierCounts second;
  };

  LinkedCounts& get_linked_counts(SampleId patient) {
    return linked_by_stratum_[pair_strata_.index_by_patient[to_index(patient)]];
  }

  /// Fills `linked_patients_`, `is_linked_` and the first gene's part of `linked_by_stratum_`.
  void mark_linked_patients(const AlteredGene& first, const AlteredGene& second) {
    for (const GeneAlteration& a : first.alterations)
      for (const GeneAlteration& b : second.alterations) {
        if (!a.is_linked(b)) continue;
        for (const SampleId patient : a.patients.size() <= b.patients.size() ? a.patients : b.patients) {
          if (std::exchange(is_linked_[to_index(patient)], 1) != 0) continue;
          linked_patients_.push_back(patient);
          LinkedCounts& linked = get_linked_counts(patient);
          ++linked.patient_count;
          if (is_first_carrier_[to_index(patient)] != 0) linked.first.add(first_by_patient_[to_index(patient)]);
        }
      }
  }

  /// Returns the overlap among all patients and among the linked ones. Completes `linked_by_stratum_`.
  std::pair<std::uint32_t, std::uint32_t> count_overlaps(std::span<const SampleId> second_patients,
                                                         const GeneCounts& second_counts) {
    const std::uint8_t* const is_first_carrier = is_first_carrier_.data();
    const std::uint8_t* const is_linked = is_linked_.data();
    std::uint32_t overlap = 0;
    std::uint32_t linked_overlap = 0;
    for (const SampleId& patient : second_patients) {
      overlap += is_first_carrier[to_index(patient)];
      if (is_linked[to_index(patient)] == 0) [[likely]]
        continue;
      get_linked_counts(patient).second.add(second_counts.by_patient[&patient - second_patients.data()]);
      linked_overlap += is_first_carrier[to_index(patient)];
    }
    return {overlap, linked_overlap};
  }

  /// The margins of the strata in which both genes are altered, without the linked patients. They have the maximum
  /// odds ratios; the minimum ones are in `min_odds_ratios_`.
  std::span<StratumMargins> collect_margins(const GeneCounts& second) {
    std::size_t shared_count = 0;
    // Branchless, because it is unpredictable which strata two genes share.
    for (std::uint32_t index = 0; const std::uint32_t stratum : second.strata) {
      shared_indices_[shared_count] = index++;
      shared_count += first_by_stratum_[stratum].total != 0 ? 1 : 0;
    }
    for (std::size_t position = 0; position < shared_count; ++position) {
      const std::uint32_t index = second.strata[shared_indices_[position]];
      const PairStrata::Stratum& stratum = pair_strata_.strata[index];
      const LinkedCounts& linked = linked_by_stratum_[index];
      const CarrierCounts first_counts = first_by_stratum_[index] - linked.first;
      const CarrierCounts second_counts = second.by_stratum[shared_indices_[position]] - linked.second;
      const OddsRatioRange range = mix_odds_ratios(stratum, first_counts, second_counts);
      margins_[position] = {stratum.patient_count - linked.patient_count, first_counts.total, second_counts.total,
                            range.max};
      min_odds_ratios_[position] = range.min;
    }
    return std::span{margins_}.first(shared_count);
  }

  OverlapTestResult test_overlap(const GeneCounts& second, std::uint32_t observed) {
    const std::span<StratumMargins> margins = collect_margins(second);
    OverlapTestResult result = exact_test_.test_overlap(margins, observed);
    if (result.z >= 0 || std::ranges::equal(margins, min_odds_ratios_ | std::views::take(margins.size()), {},
                                            &StratumMargins::odds_ratio))
      return result;
    for (const auto [stratum, odds_ratio] : std::views::zip(margins, min_odds_ratios_)) stratum.odds_ratio = odds_ratio;
    result = exact_test_.test_overlap(margins, observed);
    return result.z < 0 ? result : OverlapTestResult{.expected = static_cast<double>(observed)};
  }

  PairTest test_pair(std::uint32_t first_index, std::uint32_t second_index) {
    const AlteredGene& second = genes_[second_index];
    mark_linked_patients(genes_[first_index], second);
    const auto [observed, linked_overlap] = count_overlaps(second.patients, counts_[second_index]);
    PairTest test{first_index, second_index, observed, static_cast<std::uint32_t>(linked_patients_.size()),
                  test_overlap(counts_[second_index], observed - linked_overlap)};
    test.result.expected += linked_overlap;
    for (const SampleId patient : linked_patients_) {
      is_linked_[to_index(patient)] = 0;
      get_linked_counts(patient) = {};
    }
    linked_patients_.clear();
    return test;
  }

  std::span<const AlteredGene> genes_;
  PairStrata pair_strata_;
  std::vector<GeneCounts> counts_;               ///< Parallel to `genes_`.
  std::vector<std::uint8_t> is_first_carrier_;   ///< By patient.
  std::vector<CarrierCounts> first_by_patient_;  ///< Valid for the first gene's carriers.
  std::vector<CarrierCounts> first_by_stratum_;
  std::vector<SampleId> linked_patients_;
  std::vector<std::uint8_t> is_linked_;          ///< By patient; zero between pairs.
  std::vector<LinkedCounts> linked_by_stratum_;  ///< Zero between pairs.
  std::vector<std::uint32_t> shared_indices_;    ///< Into the second gene's GeneCounts::strata.
  std::vector<StratumMargins> margins_;
  std::vector<double> min_odds_ratios_;  ///< Parallel to `margins_`.
  ExactOverlapTest exact_test_;
};

}  // namespace

PairStrata::PairStrata(const randomize::StratifiedModel& model, std::span<const OddsRatioRange> odds_ratios,
                       StrataKind kind) {
  using Key = std::optional<randomize::StratumId>;
  std::map<std::pair<Key, Key>, std::uint32_t> index_by_keys;
  const auto get_odds_ratio = [&](Key key) { return key ? odds_ratios[to_index(*key)] : OddsRatioRange{}; };
  for (std::size_t index = 0; index < model.matrix.get_patients().size(); ++index) {
    const SampleId patient = to_sample_id(index);
    const Key mutation_key = kind == StrataKind::copy_number ? Key{} : model.strata.get_stratum(patient, false);
    const Key copy_number_key = kind == StrataKind::mutation ? Key{} : model.strata.get_stratum(patient, true);
    const auto [entry, is_new] = index_by_keys.try_emplace({mutation_key, copy_number_key}, strata.size());
    if (is_new) strata.push_back({0, get_odds_ratio(mutation_key).max, get_odds_ratio(copy_number_key)});
    ++strata[entry->second].patient_count;
    index_by_patient.push_back(entry->second);
  }
}

std::vector<PairTest> test_gene_pairs(const randomize::StratifiedModel& model, std::span<const AlteredGene> genes) {
  const std::vector<OddsRatioRange> odds_ratios = estimate_burden_odds_ratios(model);
  const auto shares = genes | std::views::transform(compute_kind_shares) | std::ranges::to<std::vector>();
  std::vector<PairTest> tests;
  tests.reserve(genes.size() * (genes.size() - 1) / 2);
  std::vector<std::uint32_t> second_indices;
  for (const StrataKind kind : strata_kinds) {
    PairTester tester{model.strata, PairStrata{model, odds_ratios, kind}, genes};
    for (std::uint32_t first_index = 0; first_index < genes.size(); ++first_index) {
      throw_if_cancelled();
      second_indices.clear();
      for (std::uint32_t second_index = first_index + 1; second_index < genes.size(); ++second_index)
        if (select_strata_kind(shares[first_index], shares[second_index]) == kind)
          second_indices.push_back(second_index);
      tester.test_partners(first_index, second_indices, tests);
    }
  }
  return tests;
}

}  // namespace driversweep::analysis
