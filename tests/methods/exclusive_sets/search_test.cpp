#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "core/random.hpp"
#include "methods/comdp/pair_search.hpp"
#include "methods/dendrix/sampler.hpp"
#include "methods/exclusive_sets/exact_search.hpp"
#include "methods/mcss/relaxation.hpp"
#include "support/catch.hpp"

using namespace driversweep;
using namespace driversweep::methods;
using exclusive_sets::CandidateSet;
using exclusive_sets::Solution;

namespace {

using SetList = std::vector<CandidateSet>;

/// A random matrix with both sparse and dense rows.
struct RandomMatrix {
  RandomMatrix(std::size_t candidate_count, std::size_t sample_count, RandomStream& random)
      : rows(candidate_count), samples{sample_count} {
    for (std::vector<SampleId>& row : rows) {
      const double rate = 0.7 * std::pow(random.draw_uniform(), 3);
      const std::size_t certain_sample = random.draw_below(sample_count);
      for (std::size_t sample = 0; sample < sample_count; ++sample)
        if (random.draw_uniform() < rate || sample == certain_sample) row.push_back(to_sample_id(sample));
      samples.add_candidate(row);
    }
    order = samples.sort_by_frequency();
  }

  [[nodiscard]] std::set<SampleId> collect_samples(const CandidateSet& members) const {
    std::set<SampleId> covered;
    for (const std::uint32_t member : members) covered.insert_range(rows[member]);
    return covered;
  }

  [[nodiscard]] double count_overlaps(const CandidateSet& members) const {
    std::size_t count = 0;
    for (const std::uint32_t member : members) count += rows[member].size();
    return static_cast<double>(count - collect_samples(members).size());
  }

  [[nodiscard]] double compute_weight(const CandidateSet& members, double alpha = 1) const {
    return static_cast<double>(collect_samples(members).size()) - alpha * count_overlaps(members);
  }

  std::vector<std::vector<SampleId>> rows;
  exclusive_sets::SampleSets samples;
  std::vector<std::uint32_t> order;
};

CandidateSet to_members(unsigned mask) {
  CandidateSet members;
  for (; mask != 0; mask &= mask - 1) members.push_back(std::countr_zero(mask));
  return members;
}

void keep_better_solution(Solution& best, SetList sets, double objective) {
  if (!best.sets.empty() && objective < best.objective - 1e-9) return;
  std::ranges::sort(sets);
  if (best.sets.empty() || objective > best.objective + 1e-9 || sets < best.sets) best = {sets, objective};
}

Solution pack_exhaustively(const RandomMatrix& matrix, const exclusive_sets::SetConstraints& limits, double alpha) {
  std::vector<std::pair<unsigned, double>> feasible_sets;
  for (unsigned mask = 1; mask < 1U << matrix.rows.size(); ++mask)
    if (const auto size = static_cast<std::size_t>(std::popcount(mask));
        size >= limits.min_size && size <= limits.max_size)
      feasible_sets.emplace_back(mask, matrix.compute_weight(to_members(mask), alpha));
  Solution best;
  SetList sets;
  const auto extend = [&](this const auto& self, std::size_t first, unsigned used_mask, double weight) -> void {
    if (sets.size() == limits.set_count) return keep_better_solution(best, sets, weight);
    for (std::size_t index = first; index < feasible_sets.size(); ++index) {
      const auto [mask, set_weight] = feasible_sets[index];
      if ((mask & used_mask) != 0) continue;
      sets.push_back(to_members(mask));
      self(index + 1, used_mask | mask, weight + set_weight);
      sets.pop_back();
    }
  };
  extend(0, 0, 0);
  return best;
}

double compute_pair_objective(const RandomMatrix& matrix, const SetList& sets, const comdp::Options& options) {
  const std::set<SampleId> first = matrix.collect_samples(sets[0]);
  const std::set<SampleId> second = matrix.collect_samples(sets[1]);
  const auto both_count =
      static_cast<double>(std::ranges::count_if(first, [&](SampleId sample) { return second.contains(sample); }));
  return options.lambda * both_count +
         options.eta * (static_cast<double>(first.size() + second.size()) - 2 * both_count) -
         matrix.count_overlaps(sets[0]) - matrix.count_overlaps(sets[1]);
}

/// The iteration of MCSS on dense vectors.
CandidateSet relax_densely(const RandomMatrix& matrix, const CandidateSet& start, const mcss::Options& options) {
  const std::size_t m = matrix.rows.size();
  const auto n = static_cast<double>(matrix.samples.get_sample_count());
  std::vector<double> b(m);
  for (const std::uint32_t member : start) b[member] = 1;
  for (int outer = 0; outer < 21; ++outer) {
    const std::vector<double> fixed = b;
    for (int inner = 0; inner < 21; ++inner) {
      std::vector<double> product(matrix.samples.get_sample_count());
      for (std::size_t g = 0; g < m; ++g)
        for (const SampleId sample : matrix.rows[g]) product[to_index(sample)] += b[g];
      double max_change = 0;
      for (std::size_t g = 0; g < m; ++g) {
        double gradient = static_cast<double>(matrix.rows[g].size()) * ((fixed[g] <= 1 ? 1 : 0) - 2) +
                          (fixed[g] <= options.tau ? n * options.lambda / options.tau : 0) + 0.002 * b[g];
        for (const SampleId sample : matrix.rows[g]) gradient += product[to_index(sample)] > 1 ? 2 : 0;
        const double value = std::max(0.0, b[g] - gradient / (2 * std::sqrt(n * static_cast<double>(m)) * (1 + inner)));
        max_change = std::max(max_change, std::abs(value - std::exchange(b[g], value)));
      }
      if (max_change <= 0.001) break;
    }
    double change = 0;
    for (std::size_t g = 0; g < m; ++g) change += std::abs(b[g] - fixed[g]);
    if (change <= 0.001) break;
  }
  CandidateSet members;
  for (std::uint32_t g = 0; g < m; ++g)
    if (b[g] > 0.001) members.push_back(g);
  return members;
}

}  // namespace

TEST_CASE("the exact search finds the exhaustive optimum and tie break, or a valid gap at its work limit") {
  std::size_t unproven_count = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    RandomStream random{seed, "packing"};
    const RandomMatrix matrix{4 + random.draw_below(6), seed % 4 == 0 ? 150 : 3 + random.draw_below(20), random};
    exclusive_sets::SetConstraints constraints{1 + random.draw_below(4), 1 + random.draw_below(3),
                                               random.draw_below(3)};
    constraints.max_size += constraints.min_size;
    const double alpha = std::array{1.0, 1.0, 0.0, 0.3, 2.5}[seed % 5];
    const Solution expected = pack_exhaustively(matrix, constraints, alpha);
    const Solution actual = find_max_weight_sets(matrix.samples, matrix.order, constraints, alpha, 10'000'000);
    REQUIRE(actual.sets == expected.sets);
    CHECK(actual.objective == Approx(expected.objective).margin(1e-9));
    CHECK(actual.gap == 0);

    const Solution limited = find_max_weight_sets(matrix.samples, matrix.order, constraints, alpha, 1U << (seed % 11));
    CHECK(limited.sets.size() == expected.sets.size());
    CHECK(limited.objective <= expected.objective + 1e-9);
    CHECK(limited.objective + limited.gap >= expected.objective - 1e-6);
    CHECK(std::isfinite(limited.gap));
    unproven_count += limited.objective < expected.objective - 1e-9 ? 1 : 0;
  }
  CHECK(unproven_count > 10);
}

TEST_CASE("CoMDP finds the exhaustive optimum and tie break, or a valid gap at its work limit") {
  std::size_t unproven_count = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    RandomStream random{seed, "comdp"};
    const RandomMatrix matrix{5 + random.draw_below(3), seed % 8 == 0 ? 130 : 3 + random.draw_below(20), random};
    comdp::Options options;
    options.set_size = 2 + random.draw_below(4);
    options.lambda = std::array{10.0, 0.0, 1.5}[seed % 3];
    options.eta = std::array{-2.0, 0.0, -0.25, -7.0}[random.draw_below(4)];
    Solution expected;
    for (unsigned mask = 1; mask < 1U << matrix.rows.size(); ++mask) {
      if (static_cast<std::size_t>(std::popcount(mask)) != options.set_size) continue;
      for (unsigned side = (mask - 1) & mask; side > (mask ^ side); side = (side - 1) & mask) {
        const SetList sets{to_members(side), to_members(mask ^ side)};
        keep_better_solution(expected, sets, compute_pair_objective(matrix, sets, options));
      }
    }
    const Solution actual = comdp::find_co_occurring_sets(matrix.samples, matrix.order, options);
    REQUIRE(actual.sets == expected.sets);
    CHECK(actual.objective == Approx(expected.objective).margin(1e-9));
    CHECK(actual.gap == 0);

    options.work_limit = 1U << (seed % 10);
    const Solution limited = comdp::find_co_occurring_sets(matrix.samples, matrix.order, options);
    CHECK(limited.objective == Approx(compute_pair_objective(matrix, limited.sets, options)).margin(1e-9));
    CHECK(limited.objective + limited.gap >= expected.objective - 1e-6);
    unproven_count += limited.gap > 0 ? 1 : 0;
  }
  CHECK(unproven_count > 10);
}

TEST_CASE("Dendrix's sampler converges to the distribution proportional to exp(W / 2)") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  CAPTURE(seed);
  RandomStream random{seed, "sampler"};
  const RandomMatrix matrix{6, 12, random};
  dendrix::Options options;
  options.iteration_count = 1'000'000;
  options.step_length = 10;
  auto record_counts = dendrix::sample_sets(matrix.samples, matrix.order, options, random);
  std::vector<std::pair<CandidateSet, double>> masses;
  double total_mass = 0;
  for (unsigned mask = 0; mask < 64; ++mask)
    if (std::popcount(mask) == 3)
      total_mass += masses.emplace_back(to_members(mask), std::exp(matrix.compute_weight(to_members(mask)) / 2)).second;
  double distance = 0;
  for (const auto& [members, mass] : masses)
    distance += std::abs(static_cast<double>(record_counts[members]) / 100'000 - mass / total_mass) / 2;
  CHECK(record_counts.size() == 20);
  CHECK(distance < 0.015);
}

TEST_CASE("MCSS on its active coefficients selects the same set as the dense iteration") {
  std::size_t grown_count = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    RandomStream random{seed, "mcss"};
    const RandomMatrix matrix{15, 73, random};
    mcss::Options options;
    options.lambda = seed % 4 == 0 ? 1 : 0.01;
    const CandidateSet start = to_members(random.draw_below(1U << 15) & random.draw_below(1U << 15));
    const CandidateSet members = mcss::minimize_relaxation(matrix.samples, matrix.order, start, options);
    CHECK(members == relax_densely(matrix, start, options));
    grown_count += std::ranges::includes(start, members) ? 0 : 1;
  }
  CHECK(grown_count > 0);
}
