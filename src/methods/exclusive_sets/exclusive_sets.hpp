#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "driversweep/core/method.hpp"

/// What Dendrix, MDPFinder, Multi-Dendrix, CoMDP and MCSS share. Each chooses sets of alterations with a high weight
/// W = |U| - α (Σ|S_g| - |U|), where S_g is the samples of alteration g and U is their union.
namespace driversweep::methods::exclusive_sets {

/// Whether alterations that occur in exactly the same samples form one candidate.
enum class IdenticalAlterations : std::uint8_t { merge, keep };

/// The base of each method's options.
struct CommonOptions {
  std::size_t round_count = 1;  ///< Each round removes its alterations from the later rounds.
  std::size_t min_sample_count = 1;
  IdenticalAlterations identical_alterations = IdenticalAlterations::merge;
};

/// The default number of overlap counts after which an exact search stops.
inline constexpr std::size_t default_work_limit = 30'000'000;

struct AlterationSet {
  /// For each member, its names joined by "/", such as "PTEN", "PTEN_DEL" or "AVIL_AMP/CDK4_AMP".
  std::vector<std::string> alterations;
  Genes genes;        ///< The most frequently altered gene of each member.
  Genes other_genes;  ///< The other genes of the members.
  double weight = 0;  ///< W.
  std::size_t covered_count = 0;
};

struct RoundResult {
  std::vector<AlterationSet> sets;  ///< By descending weight.
  double objective = 0;
  /// The proven maximum of (optimum - `objective`): 0 for a proven optimum, NaN for a heuristic without a bound.
  double gap = 0;
  /// For two sets, the fraction of the samples covered by either that are covered by both; otherwise NaN.
  double co_occurrence = missing_real;
};

struct Result {
  std::vector<RoundResult> rounds;
  Tables tables;
  std::vector<std::string> notes;
};

[[nodiscard]] PointResult to_point_result(Result result);

}  // namespace driversweep::methods::exclusive_sets
