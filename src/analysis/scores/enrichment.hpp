#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/scores/hypothesis_tests.hpp"
#include "analysis/scores/point_scores.hpp"
#include "driversweep/core/study.hpp"

namespace driversweep::analysis {

/// Tests a task's distinct groups for over-representation in each library's gene sets, relative to the universe.
class Enrichment {
 public:
  Enrichment(const Study& study, const Genes& universe, const Hypergeometric& hypergeometric,
             std::span<const Genes* const> groups);

  void write(PointScores& point) const;

 private:
  class Library;

  struct Test {
    const GeneSetLibrary* library;
    const Pathway* set;
    std::int64_t set_size;  ///< Within the universe.
    double p;
    double q;
    Genes genes;  ///< The intersection of the group and the set.
  };

  /// The number of sets that a group overlaps, and the number with p below each significance level.
  struct OverlapCounter {
    std::size_t set_count = 0;
    std::array<std::size_t, 3> significant_counts{};
  };

  void write_fractions(PointScores& point, std::size_t library_index) const;

  std::span<const GeneSetLibrary> libraries_;
  std::vector<std::vector<Test>> reported_tests_;      ///< By group: the tests written to `enrichment`.
  std::vector<std::vector<OverlapCounter>> counters_;  ///< By library, then by group.
};

}  // namespace driversweep::analysis
