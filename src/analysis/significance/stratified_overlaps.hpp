#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "randomize/stratified_model.hpp"

namespace driversweep::analysis {

/// The number of patients that two alterations share, with its moments under the null model; or a sum of those.
struct Overlap {
  double observed = 0;
  double expected = 0;
  double variance = 0;

  Overlap& operator+=(const Overlap& other) {
    observed += other.observed;
    expected += other.expected;
    variance += other.variance;
    return *this;
  }
};

struct ExclusivityEvidence {
  double log_bayes_factor = 0;
  Genes genes;  ///< The genes on which the evidence rests; empty unless `log_bayes_factor` is positive.
};

/// Compares the overlaps within any gene set, in one dataset, with those under `stratified_permutation`.
///
/// An alteration of the set is the union of its events in one block. Each of its 5 most frequent alterations is paired
/// with every less frequent one that shares no gene with it.
class StratifiedOverlaps {
 public:
  /// `event_samples` is that of the observed dataset of `model`, or of a replicate. Both must outlive this object.
  StratifiedOverlaps(const randomize::StratifiedModel& model, const EventSamples& event_samples);

  /// The sum over the pairs. For two genes, it tests their exclusivity or co-occurrence.
  [[nodiscard]] Overlap compute_overlap(std::span<const GeneId> genes);

  /// The Bayes factor against independence of a mixture of two alternatives: all pairs are exclusive; or the most
  /// frequent alteration is exclusive with some of the others, so that passengers in the set do not hide its drivers.
  [[nodiscard]] ExclusivityEvidence compute_exclusivity(std::span<const GeneId> genes);

 private:
  static constexpr std::size_t max_anchor_count = 5;

  struct Member {
    randomize::BlockId block;
    EventId event;
    GeneId gene;

    auto operator<=>(const Member&) const = default;
  };

  /// The p patients that carry an alteration in a stratum of n patients.
  struct StratumCount {
    randomize::StratumId stratum;
    double count;              ///< p
    double spread;             ///< p (1 - p / n)
    double background_spread;  ///< `spread` if the alteration is background in a stratum of its own kind, else 0.
  };

  /// The patients of an alteration, and their counts in the mutation strata and in the copy-number strata.
  struct Carriers {
    std::vector<SampleId> patients;
    std::array<std::vector<StratumCount>, 2> counts;
  };

  struct Alteration {
    std::span<const Member> members;
    const Carriers* carriers;
    bool is_copy_number;
    Overlap top_overlap{};  ///< With the most frequent alteration.
    double log_factor = 0;  ///< The log Bayes factor of `top_overlap`.
  };

  /// One value for each anchor, padded to whole SIMD vectors.
  using PerAnchor = std::array<double, max_anchor_count + 1>;

  /// For one stratum, the factors by which the members of a partner's StratumCount enter its moments with each anchor.
  struct AnchorFactors {
    PerAnchor count{};
    PerAnchor spread{};
    PerAnchor background_spread{};
  };

  struct Moments {
    PerAnchor expected{};
    PerAnchor variance{};
  };

  [[nodiscard]] std::unique_ptr<Carriers> find_carriers(std::span<const Member> members);
  /// Fills `alterations_`, in descending order of frequency.
  void collect_alterations(std::span<const GeneId> genes);
  /// Returns the overlaps of alteration `index` with the preceding anchors.
  [[nodiscard]] Overlap compare_with_anchors(std::size_t index);
  void add_anchor(std::size_t index);
  [[nodiscard]] Moments compute_moments(std::span<const StratumCount> partner_counts) const;

  const randomize::StratifiedModel& model_;
  const EventSamples& event_samples_;
  std::vector<Member> members_;
  std::vector<Alteration> alterations_;
  std::vector<std::unique_ptr<Carriers>>
      event_carriers_;  ///< By event, on first use: modules of nested cuts share genes.
  std::vector<std::unique_ptr<Carriers>> union_carriers_;  ///< Of the current alterations with several members.
  std::vector<std::uint8_t> patient_masks_;    ///< By patient: bit i is set if it carries anchor i. Zero between calls.
  std::vector<std::uint32_t> stratum_counts_;  ///< By stratum. Zero between calls.
  std::vector<AnchorFactors> anchor_factors_;  ///< By stratum. Zero between calls.
};

}  // namespace driversweep::analysis
