#include "methods/hotnet2/multi_heat_modules.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <ranges>

#include "driversweep/core/sorted.hpp"
#include "graph/components.hpp"
#include "graph/thresholds.hpp"

namespace driversweep::methods::hotnet2 {
namespace {

std::vector<double> compute_max_heat(std::span<const std::vector<double>> heats) {
  std::vector<double> max_heat = heats.front();
  for (const std::vector<double>& heat : heats)
    std::ranges::transform(max_heat, heat, max_heat.begin(), [](double a, double b) { return std::max(a, b); });
  return max_heat;
}

/// The diffusion of the element-wise maximum heat, whose arc weights are rescaled for each heat vector.
class SharedDiffusion {
 public:
  SharedDiffusion(const MultiHeatInput& input, std::span<const graph::CutRule> rules)
      : heats_{input.heats},
        rules_{rules},
        max_heat_{compute_max_heat(heats_)},
        diffusion_{input.network, {}, max_heat_, input.options} {
    for (const graph::CutRule& rule : rules) min_weights_.push_back(graph::get_min_retained_weight(rule, *rule.delta));
    lower_bound_ = std::ranges::min(min_weights_);
  }

  /// Returns nullopt if the arc count exceeds `capacity`.
  std::optional<MultiHeatModules> compute_modules(std::size_t capacity) {
    if (lower_bound_ == 0 || !scan_arcs(capacity)) return std::nullopt;
    for (std::size_t heat_index = 0; heat_index < heats_.size(); ++heat_index)
      cyclic_arc_indices_.push_back(find_cyclic_arcs(heat_index));
    for (const double width : {5e-4, 5e-7})
      refine_undecided_arcs([&](std::span<diffusion::Arc> arcs) { diffusion_.tighten_bounds(arcs, width); });
    refine_undecided_arcs([&](std::span<diffusion::Arc> arcs) { diffusion_.compute_exact_weights(arcs); });
    MultiHeatModules result{{}, diffusion_.get_solve_count()};
    for (std::size_t heat_index = 0; heat_index < heats_.size(); ++heat_index)
      result.sizes.push_back(compute_module_sizes(heat_index));
    return result;
  }

 private:
  bool scan_arcs(std::size_t capacity) {
    for (const Genes& component : diffusion_.get_heated_components())
      diffusion_.scan_arcs(component, {.min_weight = lower_bound_}, [&](std::span<const diffusion::Arc> arcs) {
        if (arcs_.size() > capacity) return std::numeric_limits<double>::max();
        arcs_.insert(arcs_.end(), arcs.begin(), arcs.end());
        return lower_bound_;
      });
    return arcs_.size() <= capacity;
  }

  [[nodiscard]] diffusion::Arc get_scaled_arc(std::size_t arc_index, std::size_t heat_index) const {
    const auto& [source, target, low, high] = arcs_[arc_index];
    const double heat_fraction = heats_[heat_index][to_index(source)] / max_heat_[to_index(source)];
    return {source, target, low * heat_fraction, high * heat_fraction};
  }

  /// Returns the indices of the arcs that may be internal to a module at the minimum δ.
  [[nodiscard]] std::vector<std::uint32_t> find_cyclic_arcs(std::size_t heat_index) const {
    std::vector<std::uint32_t> arc_indices;
    std::vector<diffusion::Arc> upper_bound_arcs;
    for (std::uint32_t arc_index = 0; arc_index < arcs_.size(); ++arc_index)
      if (const diffusion::Arc arc = get_scaled_arc(arc_index, heat_index); arc.high >= lower_bound_) {
        arc_indices.push_back(arc_index);
        upper_bound_arcs.push_back({arc.source, arc.target, arc.high, arc.high});
      }
    const std::vector<std::uint32_t> component =
        graph::ProvenComponents{max_heat_.size(), upper_bound_arcs, lower_bound_}.component_of_gene;
    std::erase_if(arc_indices, [&](std::uint32_t arc_index) {
      return component[to_index(arcs_[arc_index].source)] != component[to_index(arcs_[arc_index].target)];
    });
    arc_indices.shrink_to_fit();
    return arc_indices;
  }

  /// Applies `action` to the arcs whose bounds contain a rule's minimum weight under some heat vector.
  void refine_undecided_arcs(auto action) {
    std::vector<std::uint32_t> undecided_indices;
    for (std::size_t heat_index = 0; heat_index < heats_.size(); ++heat_index)
      for (const std::uint32_t arc_index : cyclic_arc_indices_[heat_index]) {
        const diffusion::Arc arc = get_scaled_arc(arc_index, heat_index);
        if (std::ranges::any_of(min_weights_,
                                [&](double min_weight) { return arc.low < min_weight && min_weight <= arc.high; }))
          undecided_indices.push_back(arc_index);
      }
    sort_unique(undecided_indices);
    std::vector<diffusion::Arc> arcs(undecided_indices.size());
    for (auto&& [arc, arc_index] : std::views::zip(arcs, undecided_indices)) arc = arcs_[arc_index];
    action(arcs);
    for (const auto& [arc, arc_index] : std::views::zip(arcs, undecided_indices)) arcs_[arc_index] = arc;
  }

  [[nodiscard]] std::vector<ModuleSizes> compute_module_sizes(std::size_t heat_index) const {
    std::vector<diffusion::Arc> arcs;
    for (const std::uint32_t arc_index : cyclic_arc_indices_[heat_index])
      arcs.push_back(get_scaled_arc(arc_index, heat_index));
    std::vector<ModuleSizes> result;
    for (std::size_t rule_index = 0; rule_index < rules_.size(); ++rule_index) {
      const graph::ProvenComponents components{max_heat_.size(), arcs, min_weights_[rule_index]};
      std::ranges::copy_if(components.sizes, std::back_inserter(result.emplace_back()),
                           [&](std::uint32_t size) { return size >= rules_[rule_index].min_size; });
    }
    return result;
  }

  std::span<const std::vector<double>> heats_;
  std::span<const graph::CutRule> rules_;
  std::vector<double> max_heat_;
  diffusion::Diffusion diffusion_;
  std::vector<double> min_weights_;  ///< For each rule, the minimum retained weight.
  double lower_bound_ = 0;
  std::vector<diffusion::Arc> arcs_;
  std::vector<std::vector<std::uint32_t>> cyclic_arc_indices_;  ///< For each heat vector.
};

}  // namespace

std::vector<ModuleSizes> get_module_sizes(std::span<const graph::Cut> cuts) {
  std::vector<ModuleSizes> sizes(cuts.size());
  for (auto&& [cut, cut_sizes] : std::views::zip(cuts, sizes))
    for (const Genes& module : cut.modules) cut_sizes.push_back(static_cast<std::uint32_t>(module.size()));
  return sizes;
}

MultiHeatModules compute_multi_heat_modules(const MultiHeatInput& input, std::span<const graph::CutRule> rules,
                                            std::size_t capacity) {
  if (std::optional<MultiHeatModules> shared_result = SharedDiffusion{input, rules}.compute_modules(capacity))
    return std::move(*shared_result);
  MultiHeatModules result;
  for (const std::vector<double>& heat : input.heats) {
    diffusion::Diffusion diffusion{input.network, {}, heat, input.options};
    result.sizes.push_back(get_module_sizes(graph::compute_cuts(diffusion, rules)));
    result.solve_count += diffusion.get_solve_count();
  }
  return result;
}

}  // namespace driversweep::methods::hotnet2
