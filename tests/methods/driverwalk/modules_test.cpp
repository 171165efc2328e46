#include "methods/driverwalk/modules.hpp"

#include <ranges>

#include "support/catch.hpp"
#include "support/dense_diffusion.hpp"

using namespace driversweep;
using namespace driversweep::methods::driverwalk;

namespace {

using Clusters = std::vector<std::vector<std::size_t>>;

Clusters cluster_naively(const Eigen::MatrixXf& affinities, double min_affinity) {
  Clusters clusters;
  for (std::size_t index = 0; std::cmp_less(index, affinities.cols()); ++index) clusters.push_back({index});
  while (true) {
    std::tuple<double, std::size_t, std::size_t> best{-1, 0, 0};
    for (std::size_t a = 0; a < clusters.size(); ++a)
      for (std::size_t b = a + 1; b < clusters.size(); ++b)
        best = std::max(best, {affinities(clusters[a], clusters[b]).mean(), a, b});
    const auto [affinity, a, b] = best;
    if (affinity < min_affinity) return clusters;
    clusters[a].append_range(clusters[b]);
    std::ranges::sort(clusters[a]);
    clusters.erase(clusters.begin() + static_cast<std::ptrdiff_t>(b));
  }
}

}  // namespace

TEST_CASE("average linkage matches the naive algorithm") {
  RandomStream random{GENERATE(range(0U, 30U)), "affinities"};
  const Eigen::Index size = random.draw_below(20);
  Eigen::MatrixXf affinities = Eigen::MatrixXf::Zero(size, size);
  for (Eigen::Index a = 0; a < size; ++a)
    for (Eigen::Index b = 0; b < a; ++b)
      affinities(a, b) = affinities(b, a) = static_cast<float>(std::pow(random.draw_uniform(), 3));
  const double min_affinity = 0.6 * random.draw_uniform();
  CHECK(cluster_by_average_linkage(affinities, min_affinity) == cluster_naively(affinities, min_affinity));
}

TEST_CASE("average linkage terminates on tied affinities") {
  CHECK(cluster_by_average_linkage(Eigen::MatrixXf::Ones(5, 5), 1) == Clusters{{0, 1, 2, 3, 4}});
}

TEST_CASE("closeness matches the sum over shared neighbours") {
  const auto network = std::make_shared<const Network>(testing::DiffusionCase{GENERATE(range(0U, 10U))}.network);
  const Genes genes = std::views::iota(0UZ, network->get_gene_count()) | std::views::reverse |
                      std::views::transform(to_gene_id) | std::ranges::to<Genes>();
  Eigen::MatrixXf expected = Eigen::MatrixXf::Zero(std::ssize(genes), std::ssize(genes));
  for (const auto [row, a] : std::views::enumerate(genes))
    for (const auto [column, b] : std::views::enumerate(genes)) {
      if (a == b || !network->contains(a) || !network->contains(b)) continue;
      double weight = std::ranges::contains(network->neighbours[a], b) ? 0.5 : 0;
      for (const GeneId shared : network->neighbours[a])
        if (std::ranges::contains(network->neighbours[b], shared))
          weight += std::pow(network->get_degree(shared), -0.4);
      expected(row, column) = static_cast<float>(weight / std::sqrt(network->get_degree(a) * network->get_degree(b)));
    }
  CHECK(compute_closeness(genes, std::vector{network, network}).isApprox(expected / expected.mean(), 1e-4F));
}

TEST_CASE("exclusivity raises the affinity, and co-occurrence lowers it") {
  Cohort cohort{.altered = {}, .cancer_type = std::vector(60, Cohort::no_type)};
  for (const std::size_t first : {0, 0, 20, 40})
    cohort.altered.push_row(std::views::iota(first, first + 20) | std::views::transform(to_sample_id) |
                            std::ranges::to<std::vector>());
  const Eigen::MatrixXf affinities =
      compute_affinities(Eigen::MatrixXf::Ones(3, 3), Genes{GeneId{0}, GeneId{1}, GeneId{2}}, cohort);
  const double expected_overlap = 20 * 20 * 80 / std::pow(20 * std::sqrt(2) + 40, 2);
  CHECK(affinities(0, 1) == Approx(std::sqrt((expected_overlap + 3) / 23)));
  CHECK(affinities(0, 2) == 1.5);
}
