#include "methods/exclusive_sets/set_enumerator.hpp"

#include <algorithm>
#include <utility>

namespace driversweep::methods::exclusive_sets {
namespace {

double compute_gain(SearchState& state, const Gain& gain, const SampleMask& cover) {
  ++state.work;
  return gain.initial_value - (1 + state.alpha) * state.samples.count_overlap(gain.candidate, cover);
}

}  // namespace

std::vector<Gain> make_initial_gains(const SampleSets& samples, std::span<const std::uint32_t> candidates) {
  std::vector<Gain> gains;
  gains.reserve(candidates.size());
  for (const std::uint32_t candidate : candidates)
    gains.push_back({samples.get_frequency(candidate), samples.get_frequency(candidate), candidate});
  return gains;
}

CandidateSet choose_greedy_set(SearchState& state, std::span<const Gain> gains, std::size_t min_size,
                               std::size_t max_size) {
  CandidateSet members;
  SampleMask cover(state.samples.get_word_count());
  while (members.size() < max_size) {
    double max_gain = members.size() < min_size ? -infinity : 0;
    std::optional<std::uint32_t> best_candidate;
    for (const Gain& gain : gains) {
      if (gain.initial_value <= max_gain) break;
      if (state.is_excluded(gain.candidate) || std::ranges::contains(members, gain.candidate)) continue;
      if (const double value = compute_gain(state, gain, cover); value > max_gain) {
        max_gain = value;
        best_candidate = gain.candidate;
      }
    }
    if (!best_candidate) break;
    members.push_back(*best_candidate);
    state.samples.insert_samples(*best_candidate, cover);
  }
  std::ranges::sort(members);
  return members;
}

double SetEnumerator::enumerate_sets(std::span<const Gain> gains, const Query& query, const Visitor& visit) {
  query_ = &query;
  visit_ = &visit;
  open_bound_ = -infinity;
  while (levels_.size() <= query.max_size) levels_.push_back({SampleMask(state_->samples.get_word_count()), {}});
  if (query.required_member)
    add_member(query.required_member->candidate, gains, query.required_member->initial_value);
  else
    expand_node(gains, 0);
  return open_bound_;
}

void SetEnumerator::add_member(std::uint32_t candidate, std::span<const Gain> parent_gains, double value) {
  members_.push_back(candidate);
  ++state_->work;
  if (members_.size() >= query_->min_size && value >= query_->threshold - tolerance) {
    CandidateSet members = members_;
    std::ranges::sort(members);
    if (query_->exclusive_maximum == nullptr || members < *query_->exclusive_maximum) (*visit_)(members, value);
  }
  if (members_.size() < query_->max_size) {
    SampleMask& cover = levels_[members_.size()].cover;
    std::ranges::copy(levels_[members_.size() - 1].cover, cover.begin());
    state_->samples.insert_samples(candidate, cover);
    expand_node(parent_gains, value);
  }
  members_.pop_back();
}

void SetEnumerator::expand_node(std::span<const Gain> parent_gains, double value) {
  const std::size_t slot_count = query_->max_size - members_.size();
  const std::size_t required_count = std::max(query_->min_size, members_.size() + 1) - members_.size();
  for (auto gains = update_gains(parent_gains, query_->threshold - tolerance - value); gains.size() >= required_count;
       gains = gains.subspan(1)) {
    double bound = value;
    for (std::size_t index = 0; index < std::min(slot_count, gains.size()); ++index)
      if (index < required_count || gains[index].value > 0) bound += gains[index].value;
    if (bound < query_->threshold - tolerance) return;
    if (state_->is_exhausted()) {
      open_bound_ = std::max(open_bound_, bound);
      return;
    }
    if (query_->exclusive_maximum != nullptr && !can_precede_maximum(gains)) return;
    add_member(gains.front().candidate, gains.subspan(1), value + gains.front().value);
  }
}

/// Returns the sorted gains of the candidates that can be among further members with a total gain of `required_gain`.
std::span<const Gain> SetEnumerator::update_gains(std::span<const Gain> parent_gains, double required_gain) {
  auto& [cover, gains] = levels_[members_.size()];
  gains.clear();
  // The largest positive gains so far, in descending order: one for each slot other than the current candidate's.
  top_gains_.assign(query_->max_size - members_.size() - 1, 0);
  double top_sum = 0;
  for (const Gain& parent_gain : parent_gains) {
    // No later candidate gains more than `parent_gain`.
    if (parent_gain.value + top_sum < required_gain) {
      double bound = parent_gain.value;
      for (const double top_gain : top_gains_) bound += std::max(top_gain, parent_gain.value);
      if (bound < required_gain) break;
    }
    if (state_->is_excluded(parent_gain.candidate)) continue;
    double value = members_.empty() ? parent_gain.value : compute_gain(*state_, parent_gain, cover);
    gains.push_back({value, parent_gain.initial_value, parent_gain.candidate});
    if (top_gains_.empty() || value <= top_gains_.back()) continue;
    top_sum += value - top_gains_.back();
    for (double& top_gain : top_gains_)
      if (value > top_gain) std::swap(value, top_gain);
  }
  if (members_.empty()) return gains;
  std::erase_if(gains, [&](const Gain& gain) { return gain.value + top_sum < required_gain; });
  std::sort(gains.begin(), gains.end());
  return gains;
}

/// Whether the lexicographically smallest extension of `members_` from `gains` precedes Query::exclusive_maximum.
bool SetEnumerator::can_precede_maximum(std::span<const Gain> gains) {
  const std::size_t slot_count = query_->max_size - members_.size();
  CandidateSet& extension = sorted_members_;
  extension.clear();
  for (const Gain& gain : gains) {
    if (extension.size() == slot_count && gain.candidate > extension.back()) continue;
    if (extension.size() == slot_count) extension.pop_back();
    extension.insert(std::ranges::lower_bound(extension, gain.candidate), gain.candidate);
  }
  state_->work += gains.size() / 8;
  extension.append_range(members_);
  std::ranges::sort(extension);
  // A prefix precedes its extensions, so optional candidates after the last member are omitted.
  while (extension.size() > std::max(query_->min_size, members_.size() + 1) &&
         !std::ranges::contains(members_, extension.back()))
    extension.pop_back();
  return extension < *query_->exclusive_maximum;
}

}  // namespace driversweep::methods::exclusive_sets
