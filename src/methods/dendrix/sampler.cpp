#include "methods/dendrix/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/cancellation.hpp"

namespace driversweep::methods::dendrix {
namespace {

/// A set, with what is needed to evaluate the replacement of any member by one overlap count.
class ChainState {
 public:
  ChainState(const exclusive_sets::SampleSets& samples, std::vector<std::uint32_t> members)
      : samples_{samples},
        members_{std::move(members)},
        other_covers_(members_.size(), exclusive_sets::SampleMask(samples.get_word_count())),
        gains_(members_.size()) {
    update_covers();
  }

  [[nodiscard]] const std::vector<std::uint32_t>& get_members() const { return members_; }

  /// The change in W if `candidate` replaces the member at `index`.
  [[nodiscard]] double compute_weight_change(std::size_t index, std::uint32_t candidate) const {
    return compute_gain(index, candidate) - gains_[index];
  }

  void replace_member(std::size_t index, std::uint32_t candidate) {
    members_[index] = candidate;
    update_covers();
  }

 private:
  [[nodiscard]] double compute_gain(std::size_t index, std::uint32_t candidate) const {
    return samples_.get_frequency(candidate) - 2 * samples_.count_overlap(candidate, other_covers_[index]);
  }

  void update_covers() {
    // Each cover is the union of the members before its index and of those after it.
    std::ranges::fill(other_covers_.front(), 0);
    for (std::size_t index = 1; index < members_.size(); ++index) {
      other_covers_[index] = other_covers_[index - 1];
      samples_.insert_samples(members_[index - 1], other_covers_[index]);
    }
    suffix_cover_.assign(samples_.get_word_count(), 0);
    for (std::size_t index = members_.size(); index-- > 0;) {
      for (std::size_t word = 0; word < suffix_cover_.size(); ++word) other_covers_[index][word] |= suffix_cover_[word];
      gains_[index] = compute_gain(index, members_[index]);
      samples_.insert_samples(members_[index], suffix_cover_);
    }
  }

  const exclusive_sets::SampleSets& samples_;
  std::vector<std::uint32_t> members_;
  std::vector<exclusive_sets::SampleMask> other_covers_;  ///< For each member, the union of all others.
  std::vector<double> gains_;                             ///< For each member, what it adds to the others' W.
  exclusive_sets::SampleMask suffix_cover_;
};

}  // namespace

std::map<exclusive_sets::CandidateSet, std::size_t> sample_sets(const exclusive_sets::SampleSets& samples,
                                                                std::span<const std::uint32_t> candidates,
                                                                const Options& options, RandomStream random) {
  std::vector<std::uint32_t> initial_members;
  while (initial_members.size() < options.set_size)
    if (const std::uint32_t candidate = candidates[random.draw_below(candidates.size())];
        !std::ranges::contains(initial_members, candidate))
      initial_members.push_back(candidate);
  ChainState state{samples, std::move(initial_members)};

  // exp(ΔW / 2) by -ΔW. Further values are below 2^-53, the resolution of a uniform draw.
  std::vector<double> acceptance_probabilities(74);
  for (std::size_t loss = 0; loss < acceptance_probabilities.size(); ++loss)
    acceptance_probabilities[loss] = std::exp(-0.5 * static_cast<double>(loss));
  const auto is_accepted = [&](double weight_change) {
    if (weight_change >= 0) return true;
    const auto loss = static_cast<std::size_t>(-weight_change);
    return loss < acceptance_probabilities.size() && random.draw_uniform() < acceptance_probabilities[loss];
  };

  std::map<exclusive_sets::CandidateSet, std::size_t> record_counts;
  for (std::size_t first_iteration = 0; first_iteration < options.iteration_count;
       first_iteration += options.step_length) {
    throw_if_cancelled();
    for (std::size_t count = std::min(options.step_length, options.iteration_count - first_iteration); count > 0;
         --count) {
      const std::uint32_t candidate = candidates[random.draw_below(candidates.size())];
      if (std::ranges::contains(state.get_members(), candidate)) continue;
      const std::size_t index = random.draw_below(options.set_size);
      if (is_accepted(state.compute_weight_change(index, candidate))) state.replace_member(index, candidate);
    }
    exclusive_sets::CandidateSet members = state.get_members();
    std::ranges::sort(members);
    ++record_counts[members];
  }
  return record_counts;
}

}  // namespace driversweep::methods::dendrix
