#include "methods/exclusive_sets/sample_sets.hpp"

#include <numeric>

namespace driversweep::methods::exclusive_sets {
namespace {

// The baseline of x86-64 has no population count instruction, so the loader selects the implementation.
#ifdef __x86_64__
[[gnu::target_clones("popcnt", "default")]]
#endif
std::size_t count_intersection(const std::uint64_t* a, const std::uint64_t* b, std::size_t word_count) {
  std::size_t count = 0;
  for (std::size_t word = 0; word < word_count; ++word) count += __builtin_popcountll(a[word] & b[word]);
  return count;
}

void set_bits(std::span<const SampleId> samples, std::uint64_t* words) {
  for (const SampleId sample : samples) words[to_index(sample) / 64] |= std::uint64_t{1} << (to_index(sample) % 64);
}

}  // namespace

std::size_t count_common_bits(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b) {
  return count_intersection(a.data(), b.data(), a.size());
}

void SampleSets::add_candidate(std::span<const SampleId> samples) {
  rows_.push_back({samples, words_.size()});
  if (samples.size() <= get_word_count()) return;
  words_.resize(words_.size() + get_word_count());
  set_bits(samples, &words_[rows_.back().word_offset]);
}

void SampleSets::insert_samples(std::uint32_t candidate, SampleMask& mask) const {
  const Row& row = rows_[candidate];
  if (row.samples.size() <= mask.size()) return set_bits(row.samples, mask.data());
  for (std::size_t word = 0; word < mask.size(); ++word) mask[word] |= words_[row.word_offset + word];
}

SampleMask SampleSets::compute_cover(std::span<const std::uint32_t> members) const {
  SampleMask cover(get_word_count());
  for (const std::uint32_t member : members) insert_samples(member, cover);
  return cover;
}

double SampleSets::compute_weight(std::span<const std::uint32_t> members, double alpha) const {
  const SampleMask cover = compute_cover(members);
  const auto covered_count = static_cast<double>(count_common_bits(cover, cover));
  double alteration_count = 0;
  for (const std::uint32_t member : members) alteration_count += get_frequency(member);
  return covered_count - alpha * (alteration_count - covered_count);
}

std::vector<std::uint32_t> SampleSets::sort_by_frequency() const {
  std::vector<std::uint32_t> offsets(sample_count_ + 2);
  for (const Row& row : rows_) ++offsets[sample_count_ - row.samples.size() + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<std::uint32_t> candidates(rows_.size());
  for (std::uint32_t candidate = 0; candidate < rows_.size(); ++candidate)
    candidates[offsets[sample_count_ - rows_[candidate].samples.size()]++] = candidate;
  return candidates;
}

}  // namespace driversweep::methods::exclusive_sets
