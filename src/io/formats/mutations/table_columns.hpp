#pragma once

#include <cstddef>
#include <string_view>

#include "io/formats/mutations/call_file.hpp"
#include "io/formats/mutations/table_formats.hpp"

namespace driversweep::io {

/// A column index whose cells always read as empty.
inline constexpr std::size_t absent_column = Cells::all_columns;

/// The columns of a table of alterations; `absent_column` for those that it lacks or that are not needed.
struct TableColumns {
  const TableFormat* format;
  std::size_t required_width;  ///< The minimum cell count of a row.
  std::size_t sample, patient, cancer_type, gene, gene_id, partner, fusion_name, variant_class, region, mutation_status,
      validation_status, filter, zygosity, extra, chromosome, position, reference, alternate, first_allele,
      protein_change;
};

/// Returns the columns under the header of `file`, which is that of a TableFormat. Rejects a header that lacks one.
[[nodiscard]] TableColumns find_table_columns(const CallFile& file);

/// Whether the classes of a MAF are one column to the right of their header, as with R's row names.
[[nodiscard]] bool has_shifted_class_column(const Input& input);

/// Returns the value of `key` in a list such as VEP's "IND=S1;SYMBOL=TP53"; empty if it is absent.
[[nodiscard]] std::string_view find_list_value(std::string_view list, std::string_view key);

/// Returns the current row's cell in `column`, unless VEP's Extra column has `key`.
[[nodiscard, gnu::always_inline]] inline std::string_view get_table_cell(const Input& input,
                                                                         const TableColumns& columns,
                                                                         std::size_t column, std::string_view key) {
  if (columns.extra == absent_column) return input[column];
  const std::string_view value = find_list_value(input[columns.extra], key);
  return value.empty() ? input[column] : value;
}

}  // namespace driversweep::io
