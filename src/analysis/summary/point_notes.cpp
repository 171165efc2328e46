#include "analysis/summary/point_notes.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

#include "analysis/observed.hpp"
#include "core/cohort_names.hpp"
#include "core/format.hpp"
#include "core/plural.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {

std::vector<std::string> collect_point_notes(const TableSource& results, std::span<const std::size_t> requested_points,
                                             std::size_t max_count) {
  std::vector<std::string> notes;
  std::vector<std::vector<std::string>> cohorts_by_note;
  results.for_each_block("notes", std::array<std::string, 3>{"point", "cohort", "note"}, [&](const Table& block) {
    for (const auto [point, cohort, note] :
         std::views::zip(block.get_cells(schema::point), block.get_cells(schema::cohort), block.get_texts("note"))) {
      if (!requested_points.empty() && !std::ranges::binary_search(requested_points, static_cast<std::size_t>(point)))
        continue;
      const auto index = static_cast<std::size_t>(std::ranges::find(notes, note) - notes.begin());
      if (index == max_count) continue;
      if (index == notes.size()) {
        notes.push_back(note);
        cohorts_by_note.emplace_back();
      }
      if (!std::ranges::contains(cohorts_by_note[index], cohort)) cohorts_by_note[index].push_back(cohort);
    }
  });
  if (notes.empty()) return notes;
  const Table points = read_observed_rows(results, "points", std::array<std::string, 1>{"cohort"});
  if (points.get_row_count() == 0 ||
      std::ranges::all_of(points.get_cells(schema::cohort),
                          [](const std::string& cohort) { return cohort == full_cohort_name; }))
    return notes;
  for (auto [note, cohorts] : std::views::zip(notes, cohorts_by_note))
    note = std::format("[{} {}] {}", pluralize_noun("cohort", cohorts.size()), join(cohorts, ", "), note);
  return notes;
}

}  // namespace driversweep::analysis
