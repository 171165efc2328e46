#include "methods/common/hotnet.hpp"

#include "core/format.hpp"
#include "methods/common/adapter.hpp"

namespace driversweep::methods {

PointResult to_point_result(HotNetResult result) {
  PointResult point{.groups = to_gene_groups(std::move(result.modules)), .notes = std::move(result.notes)};
  for (const ModuleCountTest& test : result.count_tests)
    point.tables["hotnet2_tests"].add_row({{"threshold", test.threshold},
                                           {"size", to_integer(test.min_size)},
                                           {"observed", to_integer(test.observed_count)},
                                           {"expected", test.expected_count},
                                           {"p", test.p}});
  if (const auto& test = result.size_ratio_test) {
    point.cells = {{"size_ratio", test->ratio}, {"size_ratio_p", test->p}};
    if (test->expected_size) point.cells.emplace_back("expected_size", *test->expected_size);
  }
  if (result.delta) point.cells.emplace_back("delta", *result.delta);

  std::vector<std::string_view> selected_names;
  if (result.selected_beta) point.cells.emplace_back(selected_names.emplace_back("beta"), *result.selected_beta);
  if (result.selected_min_module_size)
    point.cells.emplace_back(selected_names.emplace_back("min_module_size"),
                             to_integer(*result.selected_min_module_size));
  if (result.is_delta_selected) selected_names.emplace_back("delta");
  point.cells.emplace_back("chosen", join(selected_names, " "));
  return point;
}

}  // namespace driversweep::methods
