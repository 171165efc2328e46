#pragma once

#include <array>
#include <string_view>

#include "io/formats/input.hpp"

namespace driversweep::io {

/// A table with one row per alteration. Each `keys` member lists header keys in descending priority.
struct TableFormat {
  std::string_view name;
  std::array<std::string_view, 2> signature;  ///< The header has one key of each list.
  std::string_view sample_keys = columns::sample;
  std::string_view gene_keys = columns::gene;
  std::string_view gene_id_keys = columns::gene_id;
  std::string_view class_keys{};    ///< If empty, the column of classes is found by its values.
  std::string_view region_keys{};   ///< The column that classifies a row whose class is missing.
  std::string_view partner_keys{};  ///< The second gene of a fusion.
  bool is_fusion_table = false;
  bool has_transcript_rows = false;  ///< If true, a mutation has one row for each transcript.
  bool has_normal_rows = false;      ///< If true, the matched normal sample may have rows too.
  bool may_omit_sample = false;      ///< If true, a file without a column of samples is named after its file name.
};

/// Returns the first format whose signature `header` has, or null.
[[nodiscard]] const TableFormat* find_table_format(const HeadRow& header);

}  // namespace driversweep::io
