#include "graph/heavy_arcs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "graph/components.hpp"

namespace driversweep::graph {
namespace {

/// The components at `threshold`. A lighter arc changes no component at any threshold if it is internal to one of them,
/// or if a heavier arc has the same source and target components. The second case is tracked only for arcs to and from
/// the largest component, which are nearly all.
class RedundancyFilter {
 public:
  RedundancyFilter(std::size_t gene_count, std::span<const diffusion::Arc> arcs, double threshold)
      : threshold_{threshold},
        components_{gene_count, arcs, threshold},
        largest_component_{
            static_cast<std::uint32_t>(std::ranges::max_element(components_.sizes) - components_.sizes.begin())},
        max_weight_from_largest_(components_.sizes.size()),
        max_weight_to_largest_(components_.sizes.size()) {}

  bool check_redundancy(const diffusion::Arc& arc) {
    if (arc.high >= threshold_) return false;
    const std::uint32_t source = components_.component_of_gene[to_index(arc.source)];
    const std::uint32_t target = components_.component_of_gene[to_index(arc.target)];
    if (source == target) return true;
    if (source != largest_component_ && target != largest_component_) return false;
    double& max_weight =
        source == largest_component_ ? max_weight_from_largest_[target] : max_weight_to_largest_[source];
    max_weight = std::max(max_weight, arc.low);
    return arc.high < max_weight;
  }

 private:
  double threshold_;
  ProvenComponents components_;
  std::uint32_t largest_component_;
  std::vector<double> max_weight_from_largest_;
  std::vector<double> max_weight_to_largest_;
};

class ArcCollector {
 public:
  ArcCollector(std::size_t gene_count, double lower_bound, std::size_t capacity,
               const LowerBoundUpdater& update_lower_bound)
      : gene_count_{gene_count},
        capacity_{capacity},
        update_lower_bound_{update_lower_bound},
        next_update_size_{std::min(capacity / 2, 4 * gene_count)},
        retained_{{}, lower_bound, lower_bound} {
    retained_.arcs.reserve(capacity);  // Unwritten pages use no physical memory.
  }

  double add_arcs(std::span<const diffusion::Arc> arcs) {
    for (const diffusion::Arc& arc : arcs) {
      if (arc.high < retained_.lower_bound ||
          std::ranges::any_of(filters_, [&](RedundancyFilter& filter) { return filter.check_redundancy(arc); }))
        continue;
      retained_.arcs.push_back(arc);
      const bool is_full = retained_.arcs.size() >= capacity_;
      if (update_lower_bound_ && (is_full || retained_.arcs.size() >= next_update_size_)) raise_lower_bound();
      if (is_full && is_near_capacity()) prune_arcs();
    }
    return retained_.lower_bound;
  }

  HeavyArcs release_arcs() {
    if (update_lower_bound_ && retained_.arcs.size() > 8 * gene_count_) raise_lower_bound();
    return std::move(retained_);
  }

 private:
  [[nodiscard]] bool is_near_capacity() const { return retained_.arcs.size() > capacity_ / 4 * 3; }

  void raise_lower_bound() {
    retained_.lower_bound = update_lower_bound_(retained_.arcs, retained_.lower_bound);
    retained_.complete_lower_bound = std::max(retained_.complete_lower_bound, retained_.lower_bound);
    std::erase_if(retained_.arcs, [&](const diffusion::Arc& arc) { return arc.high < retained_.lower_bound; });
    next_update_size_ = std::max(next_update_size_, 2 * retained_.arcs.size());
  }

  /// Retains the heaviest half of the arcs, and adds filters at decreasing thresholds until a quarter of `capacity_` is
  /// free.
  void prune_arcs() {
    filters_.clear();
    double threshold = std::numeric_limits<double>::infinity();
    for (std::size_t exempt_count = capacity_ / 2; exempt_count > capacity_ / 256 && is_near_capacity();
         exempt_count /= 4) {
      threshold = find_threshold_below(threshold, exempt_count);
      retained_.complete_lower_bound = std::max(retained_.complete_lower_bound, threshold);
      RedundancyFilter& filter = filters_.emplace_back(gene_count_, retained_.arcs, threshold);
      for (const diffusion::Arc& arc : retained_.arcs)
        filter.check_redundancy(arc);  // Records the maximum weights first.
      std::erase_if(retained_.arcs, [&](const diffusion::Arc& arc) { return filter.check_redundancy(arc); });
    }
    if (is_near_capacity()) capacity_ = 2 * capacity_ + 1;
  }

  /// Returns a threshold that at most `max_count` of the arcs below `upper_bound` may reach.
  [[nodiscard]] double find_threshold_below(double upper_bound, std::size_t max_count) const {
    std::vector<double> arc_upper_bounds;
    for (const diffusion::Arc& arc : retained_.arcs)
      if (arc.high < upper_bound) arc_upper_bounds.push_back(arc.high);
    if (arc_upper_bounds.size() <= max_count) return retained_.lower_bound;
    const auto first_below = arc_upper_bounds.begin() + static_cast<std::ptrdiff_t>(max_count);
    std::ranges::nth_element(arc_upper_bounds, first_below, std::greater{});
    return std::nextafter(*first_below, upper_bound);
  }

  std::size_t gene_count_;
  std::size_t capacity_;
  const LowerBoundUpdater& update_lower_bound_;
  std::size_t next_update_size_;
  HeavyArcs retained_;
  std::vector<RedundancyFilter> filters_;
};

}  // namespace

HeavyArcs collect_heavy_arcs(diffusion::Diffusion& diffusion, const diffusion::ScanOptions& options,
                             std::size_t capacity, const LowerBoundUpdater& update_lower_bound) {
  Genes genes(diffusion.get_gene_count());
  for (std::size_t gene = 0; gene < genes.size(); ++gene) genes[gene] = to_gene_id(gene);
  ArcCollector collector{genes.size(), options.min_weight, capacity, update_lower_bound};
  diffusion.scan_arcs(genes, options, [&](std::span<const diffusion::Arc> arcs) { return collector.add_arcs(arcs); });
  return collector.release_arcs();
}

}  // namespace driversweep::graph
