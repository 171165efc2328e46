#pragma once

#include <map>
#include <optional>
#include <string>

#include "io/formats/input.hpp"

namespace driversweep::io {

/// Maps sample or patient indices in LoadContext::samples to values.
template <class Value>
using SampleMap = std::map<std::uint32_t, Value>;

struct FollowUp {
  double time = 0;
  bool has_event = false;

  bool operator==(const FollowUp&) const = default;
};

struct GroupColumn {
  std::string name;  ///< Its header; empty if the table has none.
  SampleMap<std::string> values;
};

/// Drops a sample with conflicting rows, with a warning. If `is_optional`, a table without the required columns yields
/// an empty map instead of an error.
[[nodiscard]] SampleMap<std::string> read_cancer_types(LoadContext& context, const Source& source,
                                                       std::string_view column, bool is_optional);
/// Without `column`, the groups are in a column headed "group" or in the second of two.
[[nodiscard]] GroupColumn read_groups(LoadContext& context, const Source& source, std::string_view column);
/// Has no cells if the table has no header.
[[nodiscard]] HeadRow read_sample_table_header(LoadContext& context, const Source& source);
/// `endpoint` is a name such as "PFI"; empty means overall survival.
[[nodiscard]] SampleMap<FollowUp> read_survival(LoadContext& context, const Source& source, std::string_view endpoint,
                                                bool is_optional);
/// Returns the cells of the first column that matches `keys`, including missing values; empty if no column matches.
[[nodiscard]] SampleMap<std::string> read_sample_column(LoadContext& context, const Source& source,
                                                        std::string_view keys);

}  // namespace driversweep::io
