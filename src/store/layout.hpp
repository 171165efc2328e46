#pragma once

#include <array>
#include <string>
#include <string_view>

// HDF5 object names shared by the writer and readers of a results file; see docs/results.md.
namespace driversweep::store::layout {

/// The root groups that are not result tables.
inline constexpr std::array<std::string_view, 4> metadata_groups{"gene_lists", "names", "resume", "study"};

/// The attribute of a column of gene lists, which names the dataset that its offsets point into.
inline constexpr const char* indices_attribute = "indices";

inline const std::string names = "names";
inline const std::string points = "points";
inline const std::string tasks = "tasks";
inline const std::string conditions = "resume/conditions";
inline const std::string settings = "resume/settings";
inline const std::string task_settings = "resume/tasks";
inline const std::string task_output_tables = "resume/tables";

}  // namespace driversweep::store::layout
