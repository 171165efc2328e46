#pragma once

#include <functional>

#include "core/table_source.hpp"
#include "driversweep/core/study.hpp"

namespace driversweep::store {

/// Computes, from the merged tables of all tasks, further tables to append to the results file.
using TableDeriver = std::function<Tables(const TableSource& merged_tables, const Study& study)>;

}  // namespace driversweep::store
