#pragma once

#include <cstddef>

#include "core/table_source.hpp"
#include "report/page_data.hpp"

namespace driversweep::report {

/// Adds the packs `roc`, `consensus`, `network consensus` and `training`, whose tables span many points. Each table has
/// at most `max_row_count` rows.
void pack_sweep_tables(const TableSource& results, std::size_t max_row_count, PageData& page_data);

}  // namespace driversweep::report
