#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/study/aliases.hpp"

namespace driversweep::io {

/// Result of normalizing a name. Names with a status >= `normal_tissue` are dropped.
enum class NameStatus : std::uint8_t {
  retained,
  placeholder,  ///< Such as "NA": a name in a network or list, a missing value in a measurement table.
  restored_date,
  renamed,
  normal_tissue,
  unnamed,
  ambiguous_date,
};

struct NormalizedName {
  std::string name;
  NameStatus status = NameStatus::retained;
};

/// Converts to upper case, strips quotes, reduces "SYMBOL|ID", "SYMBOL (ID)" and "SYMBOL # note" to the symbol,
/// reverses a spreadsheet's date conversion, then applies `aliases`.
[[nodiscard]] NormalizedName normalize_gene_name(std::string_view text, const Aliases& aliases);
/// Truncates a TCGA or TARGET barcode to its patient id; other names are unchanged.
[[nodiscard]] NormalizedName normalize_sample_name(std::string_view text);
/// Converts to lower case and removes the arm and copy number: "hsa-miR-92a-1-5p" -> "hsa-mir-92a".
[[nodiscard]] NormalizedName normalize_mirna_name(std::string_view text);
/// Replaces no-break spaces with ASCII spaces.
[[nodiscard]] NormalizedName normalize_plain_name(std::string_view text);

/// Whether `text` is the barcode of a TCGA or TARGET patient or specimen.
[[nodiscard]] bool is_barcode(std::string_view text);
/// Strips the quoting of 'TP53' (Python lists), and of 'SEPT2 and ="SEPT2" (escapes against spreadsheet date
/// conversion).
[[nodiscard]] std::string_view strip_quotes(std::string_view text);
/// Whether `text` has the syntax of a human gene symbol, such as TP53, HLA-A or C9orf72.
[[nodiscard]] bool is_gene_symbol(std::string_view text);

/// Fast pre-filter for decode_date_serial.
[[nodiscard]] inline bool may_be_date_serial(std::string_view text) {
  return text.size() == 5 && (text.front() == '3' || text.front() == '4');
}
/// Decodes a spreadsheet date serial: 44806 -> "2-SEP" (2022). Returns nullopt unless a gene name converts to that
/// date.
[[nodiscard]] std::optional<std::string> decode_date_serial(std::string_view text);
/// Whether `text` may be a gene name that a spreadsheet converted to a textual or numeric date.
[[nodiscard]] bool is_date(std::string_view text);
/// Whether `text` is a number other than the date serial of a gene name.
[[nodiscard]] bool is_non_date_number(std::string_view text);

}  // namespace driversweep::io
