#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "driversweep/core/ids.hpp"

namespace driversweep::methods::exclusive_sets {

/// A bit set of samples, of SampleSets::get_word_count() words.
using SampleMask = std::vector<std::uint64_t>;

/// Indices of candidates, in ascending order.
using CandidateSet = std::vector<std::uint32_t>;

/// The number of bits that are set in both `a` and `b`, which have the same length.
[[nodiscard]] std::size_t count_common_bits(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b);

/// S_g for each candidate g. A candidate with more samples than a mask has words is also stored as a mask, so memory is
/// linear in the number of alterations.
class SampleSets {
 public:
  explicit SampleSets(std::size_t sample_count) : sample_count_{sample_count} {}

  /// `samples` is sorted, and must outlive this object.
  void add_candidate(std::span<const SampleId> samples);

  [[nodiscard]] std::size_t get_candidate_count() const { return rows_.size(); }
  [[nodiscard]] std::size_t get_sample_count() const { return sample_count_; }
  [[nodiscard]] std::size_t get_word_count() const { return (sample_count_ + 63) / 64; }
  [[nodiscard]] std::span<const SampleId> get_samples(std::uint32_t candidate) const {
    return rows_[candidate].samples;
  }
  /// |S_g|.
  [[nodiscard]] double get_frequency(std::uint32_t candidate) const {
    return static_cast<double>(rows_[candidate].samples.size());
  }

  /// |S_g ∩ `mask`|.
  [[nodiscard]] double count_overlap(std::uint32_t candidate, const SampleMask& mask) const {
    const Row& row = rows_[candidate];
    if (row.samples.size() > mask.size())
      return static_cast<double>(count_common_bits({words_.data() + row.word_offset, mask.size()}, mask));
    std::uint32_t count = 0;
    for (const SampleId sample : row.samples) count += (mask[to_index(sample) / 64] >> (to_index(sample) % 64)) & 1U;
    return count;
  }

  /// Adds S_g to `mask`.
  void insert_samples(std::uint32_t candidate, SampleMask& mask) const;

  /// U(`members`).
  [[nodiscard]] SampleMask compute_cover(std::span<const std::uint32_t> members) const;
  /// W = |U| - `alpha` (Σ|S_g| - |U|).
  [[nodiscard]] double compute_weight(std::span<const std::uint32_t> members, double alpha = 1) const;
  /// All candidates by descending frequency, then by index.
  [[nodiscard]] std::vector<std::uint32_t> sort_by_frequency() const;

 private:
  struct Row {
    std::span<const SampleId> samples;
    std::size_t word_offset;  ///< Into `words_`; unused if the row has no mask.
  };

  std::size_t sample_count_;
  std::vector<Row> rows_;
  std::vector<std::uint64_t> words_;
};

/// The result of a search.
struct Solution {
  std::vector<CandidateSet> sets;  ///< Empty if there are too few candidates.
  double objective = 0;
  /// The proven maximum of (optimum - `objective`): 0 for a proven optimum, NaN for a heuristic without a bound.
  double gap = 0;
  double alpha = 1;  ///< The overlap penalty of the sets' weights.
};

}  // namespace driversweep::methods::exclusive_sets
