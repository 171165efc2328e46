#include "methods/exclusive_sets/output.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <string_view>
#include <utility>

#include "core/format.hpp"
#include "driversweep/core/sorted.hpp"

namespace driversweep::methods::exclusive_sets {
namespace {

constexpr std::size_t max_displayed_set_count = 12;
constexpr std::size_t max_displayed_name_count = 3;

/// Shortens each member of the space-separated `alterations` to its first names.
std::string abbreviate_alterations(std::string_view alterations) {
  std::vector<std::string> members;
  for (const auto member : std::views::split(alterations, ' ')) {
    const auto names = std::views::split(member, '/') | std::ranges::to<std::vector<std::string>>();
    members.push_back(join(names | std::views::take(max_displayed_name_count), "/"));
    if (names.size() > max_displayed_name_count)
      members.back() += std::format("/+{}", names.size() - max_displayed_name_count);
  }
  return join(members, " ");
}

std::string format_gap(double gap) {
  if (std::isnan(gap)) return "heuristic";
  return gap == 0 ? "optimal" : std::format("gap {:g}", gap);
}

}  // namespace

PointResult to_point_result(Result result) {
  PointResult point{.groups = {}, .tables = std::move(result.tables), .notes = std::move(result.notes)};
  Genes grouped_genes;
  double max_gap = missing_real;
  std::size_t unproven_count = 0;
  for (const auto& [round_index, round] : std::views::enumerate(result.rounds)) {
    max_gap = std::fmax(max_gap, round.gap);
    unproven_count += round.gap > 0 ? 1 : 0;
    for (const AlterationSet& set : round.sets) {
      grouped_genes.append_range(set.genes);
      point.ungrouped_genes.append_range(set.other_genes);
      const std::int64_t pair = round.sets.size() <= 2 ? to_integer(point.groups.size() / 2 + 1) : missing_integer;
      point.groups.push_back({set.genes,
                              {{"round", round_index + 1},
                               {"pair", pair},
                               {"alterations", join(set.alterations, " ")},
                               {"weight", set.weight},
                               {"covered_samples", to_integer(set.covered_count)},
                               {"co_occurrence", round.co_occurrence},
                               {"objective", round.objective},
                               {"gap", round.gap}}});
    }
  }
  sort_unique(grouped_genes);
  sort_unique(point.ungrouped_genes);
  std::erase_if(point.ungrouped_genes, [&](GeneId gene) { return std::ranges::binary_search(grouped_genes, gene); });
  point.cells = {{"objective", result.rounds.empty() ? missing_real : result.rounds.front().objective},
                 {"max_gap", max_gap}};
  if (unproven_count > 0)
    point.notes.push_back(std::format(
        "The sets of {} of {} rounds are not proven optimal: a round's optimum may be up to {:g} above its objective. "
        "To prove it, search exactly with a higher work_limit, a higher min_samples or a smaller set_size.",
        unproven_count, result.rounds.size(), max_gap));
  return point;
}

std::string format_set_details(const Tables& tables, const Study& /*study*/) {
  const Table& modules = tables.at("modules");
  if (modules.get_row_count() == 0) return {};
  constexpr std::string_view row_format = "  {:>6}  {:>5}  {:>6}  {:>9}  {:<10}  {}\n";
  std::string text = std::format(row_format, "module", "round", "weight", "objective", "search", "alterations");
  for (std::size_t row = 0; row < std::min(modules.get_row_count(), max_displayed_set_count); ++row) {
    const auto format_cell = [&](std::string_view name) { return std::format("{:g}", modules.get_reals(name)[row]); };
    text += std::format(row_format, row + 1, modules.get_integers("round")[row], format_cell("weight"),
                        format_cell("objective"), format_gap(modules.get_reals("gap")[row]),
                        abbreviate_alterations(modules.get_texts("alterations")[row]));
  }
  if (modules.get_row_count() > max_displayed_set_count)
    text += std::format("  and {} more.\n", modules.get_row_count() - max_displayed_set_count);
  return text;
}

}  // namespace driversweep::methods::exclusive_sets
