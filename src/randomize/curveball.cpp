#include "randomize/curveball.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace driversweep::randomize {
namespace {

/// Moves the first `count` genes that satisfy `predicate` to the front, and returns the remaining genes.
std::span<GeneId> partition_genes(std::span<GeneId> genes, std::size_t count, auto predicate) {
  std::size_t match_count = 0;
  // std::find_if is unrolled, which is faster here because matches are rare.
  for (auto gene = genes.begin();
       match_count < count && (gene = std::find_if(gene, genes.end(), predicate)) != genes.end();)
    std::iter_swap(gene++, &genes[match_count++]);
  return genes.subspan(match_count);
}

/// Uniformly redistributes the genes that occur in exactly one of the two rows. `mark` must not occur in `marks`.
void trade_pair(std::span<GeneId> smaller_row, std::span<GeneId> larger_row, std::uint8_t* marks, std::uint8_t mark,
                RandomStream& random) {
  if (smaller_row.size() > larger_row.size()) std::swap(smaller_row, larger_row);
#pragma GCC unroll 4
  for (const GeneId gene : smaller_row) marks[to_index(gene)] = mark;
  const auto exclusive_genes =
      partition_genes(larger_row, smaller_row.size(), [=](GeneId gene) { return marks[to_index(gene)] == mark; });
  const auto shared_genes = larger_row.first(larger_row.size() - exclusive_genes.size());
  for (const GeneId gene : shared_genes) marks[to_index(gene)] = 0;
  smaller_row =
      partition_genes(smaller_row, shared_genes.size(), [=](GeneId gene) { return marks[to_index(gene)] == 0; });
  larger_row = exclusive_genes;

  // Partial Fisher-Yates shuffle of the concatenated rows, over the positions of `smaller_row`.
  const std::size_t pool_size = smaller_row.size() + larger_row.size();
  for (std::size_t position = 0; position < smaller_row.size(); ++position) {
    const std::size_t drawn_position = position + random.draw_below(pool_size - position);
    const std::size_t row_index = drawn_position >= smaller_row.size() ? 1 : 0;
    const std::array<GeneId*, 2> rows{smaller_row.data(), larger_row.data()};  // Avoids an unpredictable branch.
    std::swap(smaller_row[position], rows[row_index][drawn_position - row_index * smaller_row.size()]);
  }
}

/// Concatenated rows. A guide table that fits in cache maps a position to its row.
class WeightedRowSampler {
 public:
  void add_row(std::span<GeneId> row) {
    size_ += row.size();
    guide_table_.resize((size_ + bucket_size - 1) / bucket_size, static_cast<std::uint32_t>(rows_.size()));
    rows_.push_back({row, size_});
  }

  /// Draws a row with probability proportional to its length, excluding the row of `excluded_count` positions at
  /// `excluded_offset`.
  std::span<GeneId> draw_other_row(std::size_t excluded_offset, std::size_t excluded_count,
                                   RandomStream& random) const {
    std::size_t position = random.draw_below(size_ - excluded_count);
    position += position < excluded_offset ? 0 : excluded_count;
    const Row* row = &rows_[guide_table_[position / bucket_size]];
    while (row->end <= position) ++row;
    return row->genes;
  }

 private:
  static constexpr std::size_t bucket_size = 32;

  struct Row {
    std::span<GeneId> genes;
    std::size_t end;
  };

  std::vector<Row> rows_;
  std::vector<std::uint32_t> guide_table_;  ///< The row index of every position that is a multiple of `bucket_size`.
  std::size_t size_ = 0;
};

}  // namespace

Curveball::Curveball(const Cohort& cohort)
    : genes_by_sample_{cohort.altered.get_transpose(cohort.get_sample_count())},
      cancer_type_{cohort.cancer_type},
      marks_(cohort.get_gene_count()) {
  for (std::size_t sample = 0; sample < cohort.get_sample_count(); ++sample)
    if (!genes_by_sample_[to_sample_id(sample)].empty())
      altered_samples_[cancer_type_[sample]].push_back(to_sample_id(sample));
}

void Curveball::run_trades(std::span<const std::string> type_names, std::uint64_t seed, const std::string& purpose,
                           std::uint64_t index, std::size_t round_count) {
  for (const auto& [type, samples] : altered_samples_) {
    const std::string name = type == Cohort::no_type ? "" : "/" + type_names[static_cast<std::size_t>(type)];
    RandomStream random{seed, purpose + name, index};
    if (samples.size() > 1) trade_samples(samples, random, round_count);
  }
}

/// The partner is drawn in proportion to its alteration count. Trades preserve the counts, so the stationary
/// distribution remains uniform, and the mixing time of a sample is independent of its count. With uniformly drawn
/// partners it would be proportional to the count.
void Curveball::trade_samples(std::span<const SampleId> samples, RandomStream& random, std::size_t round_count) {
  WeightedRowSampler sampler;
  for (const SampleId sample : samples) sampler.add_row(get_row(sample));
  for (std::size_t round = 0; round < round_count; ++round) {
    std::size_t row_offset = 0;
    for (const SampleId sample : samples) {
      const std::span<GeneId> sample_genes = get_row(sample);
      trade_pair(sample_genes, sampler.draw_other_row(row_offset, sample_genes.size(), random), marks_.data(),
                 allocate_mark(), random);
      row_offset += sample_genes.size();
    }
  }
}

std::uint8_t Curveball::allocate_mark() {
  if (++last_mark_ == 0) {
    std::ranges::fill(marks_, last_mark_);
    ++last_mark_;
  }
  return last_mark_;
}

std::span<GeneId> Curveball::get_row(SampleId sample) {
  return std::span{genes_by_sample_.entries}.subspan(genes_by_sample_.offsets[to_index(sample)],
                                                     genes_by_sample_[sample].size());
}

Cohort Curveball::to_cohort() const { return {genes_by_sample_.get_transpose(marks_.size()), cancer_type_}; }

}  // namespace driversweep::randomize
