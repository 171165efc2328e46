#include "graph/thresholds.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <ranges>

#include "graph/components.hpp"

namespace driversweep::graph {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// Multiplying a threshold by this factor moves it below all weights tied with it.
constexpr double tie_exclusion_factor = 1 - 2 * tie_tolerance;
/// The bound widths to which the screen tightens undecided arcs, one per round, before PETSc solves them.
constexpr std::array refinement_widths{5e-4, 5e-6, 5e-9};

/// Returns `measure` after adding a component of `size` genes.
std::size_t add_to_measure(const CutRule& rule, std::size_t measure, std::size_t size) {
  if (size < rule.min_size) return measure;
  return rule.measure == CutRule::Measure::total_genes ? measure + size : std::max(measure, size);
}

/// Returns the δ of `rule`, assuming that `merges` are exact.
double compute_delta(const CutRule& rule, std::span<const Merge> merges) {
  if (rule.delta) return *rule.delta;
  std::size_t measure = 0;
  for (const Merge& merge : merges) {
    if (rule.measure == CutRule::Measure::total_genes)
      measure -= add_to_measure(rule, add_to_measure(rule, 0, merge.retained_size), merge.merged_size);
    measure = add_to_measure(rule, measure, merge.retained_size + merge.merged_size);
    if (measure > rule.limit) return merge.height;
  }
  return 0;
}

/// Returns true if `arcs` prove δ ≥ `threshold` for every rule, and then restricts `arcs` to those that can prove a
/// higher bound.
bool prove_lower_bound(std::size_t gene_count, std::span<diffusion::Arc>& arcs, std::span<const CutRule> rules,
                       double threshold) {
  const ProvenComponents components{gene_count, arcs, threshold};
  const auto is_proven = [&](const CutRule& rule) {
    return rule.delta ? *rule.delta >= threshold : compute_measure(rule, components.sizes) > rule.limit;
  };
  if (!std::ranges::all_of(rules, is_proven)) return false;
  const auto excluded_arcs = std::ranges::partition(arcs, [&](const diffusion::Arc& arc) {
    return arc.low >= threshold &&
           components.component_of_gene[to_index(arc.source)] == components.component_of_gene[to_index(arc.target)];
  });
  arcs = arcs.first(arcs.size() - excluded_arcs.size());
  return true;
}

/// Returns the maximum lower bound on every δ that `arcs` prove, to within 5%, or else `lower_bound`, which must be
/// positive.
double maximize_lower_bound(std::size_t gene_count, std::span<diffusion::Arc> arcs, std::span<const CutRule> rules,
                            double lower_bound) {
  double upper_bound = 0;
  for (const diffusion::Arc& arc : arcs) upper_bound = std::max(upper_bound, arc.low);
  while (upper_bound > 1.05 * lower_bound) {
    const double middle = std::sqrt(lower_bound) * std::sqrt(upper_bound);
    if (prove_lower_bound(gene_count, arcs, rules, middle))
      lower_bound = middle * tie_exclusion_factor;
    else
      upper_bound = middle;
  }
  return lower_bound;
}

bool has_only_explicit_deltas(std::span<const CutRule> rules) {
  return std::ranges::all_of(rules, [](const CutRule& rule) { return rule.delta.has_value(); });
}

/// Most heat flows between neighbours, so the neighbour arcs alone prove a tight lower bound on the minimum δ. If they
/// prove none, the result is an estimate.
double compute_initial_lower_bound(const diffusion::Diffusion& diffusion, std::span<const CutRule> rules) {
  double min_explicit_delta = infinity;
  for (const CutRule& rule : rules)
    min_explicit_delta = std::min(min_explicit_delta, rule.delta.value_or(infinity) * tie_exclusion_factor);
  if (has_only_explicit_deltas(rules)) return min_explicit_delta;
  std::vector<diffusion::Arc> arcs = diffusion.compute_neighbour_arcs();
  if (arcs.empty()) return 0;
  const double min_weight = std::min(min_explicit_delta, std::ranges::min(arcs, {}, &diffusion::Arc::low).low);
  return min_weight > 0 ? maximize_lower_bound(diffusion.get_gene_count(), arcs, rules, min_weight) : 0;
}

/// An interval that contains a rule's δ and all weights tied with it.
struct DeltaInterval {
  double lower;
  double upper;

  DeltaInterval(double min_delta, double max_delta)
      : lower{min_delta * (1 - tie_tolerance)}, upper{max_delta / tie_exclusion_factor} {}
};

/// Tightens the arc bounds on which a cut depends: first with the screen, then with PETSc.
class ThresholdResolver {
 public:
  ThresholdResolver(diffusion::Diffusion& diffusion, std::span<const CutRule> rules, bool should_round_delta,
                    HeavyArcs heavy_arcs)
      : diffusion_{diffusion},
        gene_count_{diffusion.get_gene_count()},
        rules_{rules},
        should_round_delta_{should_round_delta},
        heavy_arcs_{std::move(heavy_arcs)} {}

  /// Returns nullopt if some δ is below `heavy_arcs_.lower_bound`.
  std::optional<Thresholds> resolve_thresholds() {
    proven_merges_ = build_hierarchy(gene_count_, heavy_arcs_.arcs, &diffusion::Arc::low);
    partition_essential_arcs();
    const std::vector<Merge> possible_merges =
        build_hierarchy(gene_count_, get_essential_arcs(), &diffusion::Arc::high);
    if (compute_min_threshold(possible_merges) < heavy_arcs_.lower_bound) return std::nullopt;
    remove_acyclic_arcs(possible_merges);
    find_undecided_arcs(possible_merges);
    for (const double width : refinement_widths) {
      // Each unrounded δ needs a solve in any case, and a few more cost less than another round.
      if (undecided_arcs_.size() <= (should_round_delta_ ? 0 : rules_.size() + rules_.size() / 4)) break;
      if (should_round_delta_ && width != refinement_widths.back() && undecided_arcs_.size() <= 2 * rules_.size())
        continue;
      refine_undecided_arcs([&](std::span<diffusion::Arc> arcs) { diffusion_.tighten_bounds(arcs, width); });
      for (auto&& [rule, interval] : std::views::zip(rules_, intervals_)) shrink_interval(rule, interval);
      std::erase_if(undecided_arcs_, [&](const ArcMergeBounds& bounds) { return !is_undecided(bounds); });
    }
    if (should_round_delta_) accept_rounded_deltas();
    refine_undecided_arcs([&](std::span<diffusion::Arc> arcs) { diffusion_.compute_exact_weights(arcs); });
    proven_merges_ = build_hierarchy(gene_count_, get_essential_arcs(), &diffusion::Arc::low);
    if (compute_min_threshold(proven_merges_) < heavy_arcs_.lower_bound) return std::nullopt;
    std::vector<double> deltas;
    for (const CutRule& rule : rules_) deltas.push_back(compute_delta(rule, proven_merges_));
    return Thresholds{std::move(deltas), std::move(heavy_arcs_), std::move(proven_merges_)};
  }

 private:
  /// An arc, with bounds on the height at which its endpoints merge into one component.
  struct ArcMergeBounds {
    diffusion::Arc* arc;
    double proven_height;
    double possible_height;
  };

  [[nodiscard]] double compute_min_threshold(std::span<const Merge> merges) const {
    double min_threshold = infinity;
    for (const CutRule& rule : rules_)
      min_threshold = std::min(min_threshold, compute_delta(rule, merges) * (1 - tie_tolerance));
    return min_threshold;
  }

  /// Returns the arcs that can affect the hierarchy. The endpoints of the others are connected by heavier paths.
  [[nodiscard]] std::span<const diffusion::Arc> get_essential_arcs() const {
    return std::span{heavy_arcs_.arcs}.first(essential_arc_count_);
  }

  void partition_essential_arcs() {
    const MergeHeights merge_heights{gene_count_, proven_merges_};
    const double min_threshold = compute_min_threshold(proven_merges_);
    std::erase_if(heavy_arcs_.arcs, [&](const diffusion::Arc& arc) { return arc.high < min_threshold; });
    const auto excluded_arcs = std::ranges::partition(
        heavy_arcs_.arcs, [&](const diffusion::Arc& arc) { return merge_heights(arc.source, arc.target) <= arc.high; });
    essential_arc_count_ = heavy_arcs_.arcs.size() - excluded_arcs.size();
  }

  /// Removes the arcs that cannot be on a cycle at the minimum threshold. All of them are essential arcs.
  void remove_acyclic_arcs(std::span<const Merge> possible_merges) {
    const std::vector<GeneId> component =
        find_components_at_height(gene_count_, possible_merges, compute_min_threshold(proven_merges_));
    essential_arc_count_ -= std::erase_if(heavy_arcs_.arcs, [&](const diffusion::Arc& arc) {
      return component[to_index(arc.source)] != component[to_index(arc.target)];
    });
  }

  void find_undecided_arcs(std::span<const Merge> possible_merges) {
    for (const CutRule& rule : rules_)
      intervals_.emplace_back(compute_delta(rule, proven_merges_), compute_delta(rule, possible_merges));
    const MergeHeights proven_heights{gene_count_, proven_merges_};
    const MergeHeights possible_heights{gene_count_, possible_merges};
    for (std::size_t index = 0; index < heavy_arcs_.arcs.size(); ++index) {
      diffusion::Arc& arc = heavy_arcs_.arcs[index];
      const bool is_essential = index < essential_arc_count_;
      if (!is_essential && std::ranges::none_of(intervals_, [&](const DeltaInterval& interval) {
            return overlaps_interval(interval, arc);
          }))
        continue;
      const ArcMergeBounds bounds{&arc, proven_heights(arc.source, arc.target),
                                  possible_heights(arc.source, arc.target)};
      if (is_undecided(bounds)) undecided_arcs_.push_back(bounds);
      if (is_essential && std::ranges::any_of(intervals_, [&](const DeltaInterval& interval) {
            return can_merge_in_interval(interval, bounds);
          }))
        merge_bounds_.push_back(bounds);
    }
  }

  static bool overlaps_interval(const DeltaInterval& interval, const diffusion::Arc& arc) {
    return std::max(interval.lower, arc.low) <= std::min(interval.upper, arc.high);
  }
  static bool can_merge_in_interval(const DeltaInterval& interval, const ArcMergeBounds& bounds) {
    return bounds.possible_height >= interval.lower && bounds.proven_height < interval.upper;
  }

  /// An arc whose bounds overlap an interval is undecided if it may be on a cycle there. If heavier arcs already
  /// connect its endpoints, it affects only the split.
  [[nodiscard]] bool is_undecided(const ArcMergeBounds& bounds, std::size_t rule_index) const {
    const DeltaInterval& interval = intervals_[rule_index];
    const bool affects_split = rules_[rule_index].should_split && interval.upper >= heavy_arcs_.complete_lower_bound;
    return overlaps_interval(interval, *bounds.arc) &&
           (affects_split ? bounds.possible_height >= interval.lower : can_merge_in_interval(interval, bounds));
  }

  [[nodiscard]] bool is_undecided(const ArcMergeBounds& bounds) const {
    return !bounds.arc->is_exact() && std::ranges::any_of(std::views::iota(0UZ, rules_.size()), [&](std::size_t index) {
      return is_undecided(bounds, index);
    });
  }

  /// If only one arc is undecided in an interval, its weight is δ. If the interval also determines round_delta(), the
  /// arc's lower bound can replace its weight.
  void accept_rounded_deltas() {
    std::vector<std::size_t> open_rule_indices;
    for (std::size_t index = 0; index < rules_.size(); ++index)
      if (rules_[index].delta || round_delta(intervals_[index].lower) != round_delta(intervals_[index].upper) ||
          std::ranges::count_if(undecided_arcs_, [&](const auto& bounds) { return is_undecided(bounds, index); }) > 1)
        open_rule_indices.push_back(index);
    std::erase_if(undecided_arcs_, [&](const ArcMergeBounds& bounds) {
      return std::ranges::none_of(open_rule_indices, [&](std::size_t index) { return is_undecided(bounds, index); });
    });
  }

  /// Recomputes only the merges inside `interval`, starting from the proven merges above it.
  void shrink_interval(const CutRule& rule, DeltaInterval& interval) const {
    if (rule.delta) return;
    std::vector<diffusion::Arc> arcs;
    for (const ArcMergeBounds& bounds : merge_bounds_)
      if (can_merge_in_interval(interval, bounds)) arcs.push_back(*bounds.arc);
    const std::span merges_above{proven_merges_.begin(),
                                 std::ranges::partition_point(proven_merges_, [&](const Merge& merge) {
                                   return merge.height >= interval.upper;
                                 })};
    const DeltaInterval refined_interval{
        compute_delta(rule, build_hierarchy(gene_count_, arcs, &diffusion::Arc::low, merges_above)),
        compute_delta(rule, build_hierarchy(gene_count_, arcs, &diffusion::Arc::high, merges_above))};
    interval.lower = std::max(interval.lower, refined_interval.lower);
    interval.upper = std::min(interval.upper, refined_interval.upper);
  }

  /// Applies `action` to the undecided arcs.
  void refine_undecided_arcs(auto action) {
    std::vector<diffusion::Arc> arcs(undecided_arcs_.size());
    std::ranges::transform(undecided_arcs_, arcs.begin(), [](const ArcMergeBounds& bounds) { return *bounds.arc; });
    action(arcs);
    for (const auto& [undecided, arc] : std::views::zip(undecided_arcs_, arcs)) *undecided.arc = arc;
  }

  diffusion::Diffusion& diffusion_;
  std::size_t gene_count_;
  std::span<const CutRule> rules_;
  bool should_round_delta_;
  HeavyArcs heavy_arcs_;
  std::size_t essential_arc_count_ = 0;
  std::vector<Merge> proven_merges_;            ///< Computed from the arcs' lower bounds.
  std::vector<DeltaInterval> intervals_;        ///< One per rule.
  std::vector<ArcMergeBounds> merge_bounds_;    ///< The essential arcs whose endpoints may merge inside an interval.
  std::vector<ArcMergeBounds> undecided_arcs_;  ///< The arcs whose bounds leave a cut undecided.
};

}  // namespace

std::size_t compute_measure(const CutRule& rule, std::span<const std::uint32_t> sizes) {
  std::size_t measure = 0;
  for (const std::uint32_t size : sizes) measure = add_to_measure(rule, measure, size);
  return measure;
}

double round_delta(double delta) {
  const double scale = std::pow(10, 5 - std::floor(std::log10(delta)));
  return std::isfinite(scale) ? std::ceil(delta * scale) / scale : delta;
}

double get_min_retained_weight(const CutRule& rule, double delta) {
  return rule.keep_ties ? delta * (1 - tie_tolerance) : std::nextafter(delta * (1 + tie_tolerance), infinity);
}

Thresholds find_thresholds(diffusion::Diffusion& diffusion, std::span<const CutRule> rules, const CutOptions& options) {
  const LowerBoundUpdater update_lower_bound = [&](std::span<diffusion::Arc> arcs, double lower_bound) {
    const double min_useful_bound = 1.2 * lower_bound;
    if (lower_bound == 0 || !prove_lower_bound(diffusion.get_gene_count(), arcs, rules, min_useful_bound))
      return lower_bound;
    return maximize_lower_bound(diffusion.get_gene_count(), arcs, rules, min_useful_bound * tie_exclusion_factor);
  };
  // A split depends on every arc near a cut, and components only on the few that close a cycle.
  const double scan_width = std::ranges::any_of(rules, &CutRule::should_split) ? 0.01 : 0.05;
  const auto try_lower_bound = [&](double lower_bound) {
    return ThresholdResolver{diffusion, rules, options.should_round_delta,
                             collect_heavy_arcs(diffusion, {.min_weight = lower_bound, .relative_width = scan_width},
                                                options.capacity, update_lower_bound)}
        .resolve_thresholds();
  };
  if (options.estimated_lower_bound > 0 && !has_only_explicit_deltas(rules))
    if (std::optional<Thresholds> thresholds = try_lower_bound(options.estimated_lower_bound))
      return std::move(*thresholds);
  // No δ is below a lower bound of 0, so the third attempt is the last.
  const double initial_lower_bound = compute_initial_lower_bound(diffusion, rules);
  for (double lower_bound = initial_lower_bound;;
       lower_bound = lower_bound == initial_lower_bound ? initial_lower_bound * 1e-4 : 0)
    if (std::optional<Thresholds> thresholds = try_lower_bound(lower_bound)) return std::move(*thresholds);
}

}  // namespace driversweep::graph
