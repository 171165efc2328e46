#include "sweep/planning/sweep_points.hpp"

#include <map>
#include <ranges>
#include <set>

#include "sweep/planning/pending_tasks.hpp"

namespace driversweep::sweep {

std::vector<std::size_t> find_sweep_points(const store::ResultsFile& results, Sweep sweep, const Study& study) {
  sweep.replicate_counts.clear();
  std::map<store::TaskConfiguration, std::uint32_t> grid_indices;
  for (const Task& task : list_tasks(sweep, study))
    if (!task.start_index) grid_indices.emplace(make_task_name(sweep, study, task).configuration, task.grid_index);
  std::vector<std::set<decltype(Settings::values)>> points_by_grid;
  points_by_grid.reserve(sweep.grids.size());
  for (const MethodGrid& grid : sweep.grids)
    points_by_grid.emplace_back(std::from_range, grid.points | std::views::transform(&Settings::values));

  const store::TaskIndex index = results.read_task_index();
  std::vector<std::size_t> rows;
  std::size_t row = 0;
  for (const store::TaskAttempt& attempt : index.attempts) {
    if (attempt.task.replicate != store::Replicate{}) break;
    const auto entry = grid_indices.find(index.configurations[attempt.task.configuration_id]);
    for (const Settings& point : index.point_lists[attempt.point_list_id].points) {
      if (entry != grid_indices.end() && points_by_grid[entry->second].contains(point.values)) rows.push_back(row);
      ++row;
    }
  }
  return rows;
}

}  // namespace driversweep::sweep
