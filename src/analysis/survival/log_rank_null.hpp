#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <vector>

#include "analysis/survival/survival_models.hpp"
#include "core/random.hpp"

namespace driversweep::analysis {

struct PermutationTest {
  double p = 1;
  std::int64_t permutation_count = 0;
};

/// The log-rank scores of random groups of one set of patients, for a range of group sizes. The test is sequential
/// (Besag and Clifford 1991): it stops at the 30th permutation whose score is at least the observed score, and 30
/// divided by that permutation's number is a valid p. A permutation can therefore affect a test only if it was among
/// the 30 most extreme when it was generated. Only those are stored, and later tests get the same result from them as
/// from all permutations.
class LogRankNull {
 public:
  /// `scores` come from compute_log_rank_scores(). `min_group_size` and `max_group_size` bound a test's smaller group.
  LogRankNull(std::vector<double> scores, std::size_t min_group_size, std::size_t max_group_size, RandomStream random);

  /// Two-sided: twice the smaller tail, since a small group's distribution is skewed. Generates more permutations on
  /// demand; the result does not depend on earlier tests.
  [[nodiscard]] PermutationTest run_test(const LogRankResult& observed);

 private:
  /// The top scores for one group size.
  class Tail {
   public:
    void add_score(double score, std::size_t permutation) {
      if (score > threshold_) record_score(score, permutation);
    }

    struct Exceedances {
      std::size_t count = 0;  ///< At most `exceedance_limit`.
      std::size_t last_permutation = 0;
    };
    [[nodiscard]] Exceedances count_exceedances(double score) const;

   private:
    struct Record {
      double score;
      std::size_t permutation;
    };

    void record_score(double score, std::size_t permutation);

    double threshold_ = -std::numeric_limits<double>::infinity();
    std::priority_queue<double, std::vector<double>, std::greater<>> top_scores_;
    std::vector<Record> records_;
  };

  void run_permutation();

  std::vector<double> scores_;
  std::size_t min_group_size_;
  RandomStream random_;
  std::size_t permutation_count_ = 0;
  std::vector<Tail> upper_tails_;  ///< By group size, starting at `min_group_size_`.
  std::vector<Tail> lower_tails_;  ///< The same for the negated scores.
};

}  // namespace driversweep::analysis
