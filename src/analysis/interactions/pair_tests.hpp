#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/interactions/burden_odds_ratios.hpp"
#include "analysis/interactions/gene_alterations.hpp"
#include "analysis/interactions/overlap_test.hpp"
#include "randomize/stratified_model.hpp"

namespace driversweep::analysis {

/// The strata of `stratified_permutation` within which a pair is tested. `joint` has the intersections of the two
/// families, whose patients are exchangeable whatever the kinds of a gene's alterations; they cost some power.
enum class StrataKind : std::uint8_t { mutation, copy_number, joint };
inline constexpr std::array strata_kinds{StrataKind::mutation, StrataKind::copy_number, StrataKind::joint};

struct PairStrata {
  /// An odds ratio is from estimate_burden_odds_ratios(), or 1 if the strata do not fix that burden.
  struct Stratum {
    std::uint32_t patient_count = 0;
    double mutation_odds_ratio = 1;
    OddsRatioRange copy_number_odds_ratio{};
  };

  std::vector<Stratum> strata;
  std::vector<std::uint32_t> index_by_patient;

  PairStrata(const randomize::StratifiedModel& model, std::span<const OddsRatioRange> odds_ratios, StrataKind kind);
};

struct PairTest {
  std::uint32_t first_index = 0;  ///< Into the tested genes; less than `second_index`.
  std::uint32_t second_index = 0;
  std::uint32_t observed = 0;      ///< The patients with both genes altered.
  std::uint32_t linked_count = 0;  ///< The patients that the test holds fixed; their overlap counts as expected.
  OverlapTestResult result{};
};

/// Tests every pair of `genes`. Of two linked alterations, the patients of the rarer one are held fixed, so that no
/// event is tested against itself or its neighbour. Where the odds ratio is a range, co-occurrence is tested against
/// its maximum and exclusivity against its minimum; an overlap between the two is the expected one.
[[nodiscard]] std::vector<PairTest> test_gene_pairs(const randomize::StratifiedModel& model,
                                                    std::span<const AlteredGene> genes);

}  // namespace driversweep::analysis
