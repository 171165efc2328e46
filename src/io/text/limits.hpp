#pragma once

#include <cstddef>

/// Input size limits, which prevent an invalid file from exhausting memory. Documented in docs/inputs.md.
namespace driversweep::io::limits {

inline constexpr std::size_t max_line_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_column_count = 2'000'000;
inline constexpr std::size_t max_name_bytes = 1'000;
inline constexpr std::size_t max_name_count = 1'000'000;  ///< Per kind: genes, samples, pathways, RNAs.
inline constexpr std::size_t max_edge_count = 30'000'000;
inline constexpr std::size_t max_alteration_count = 100'000'000;
inline constexpr std::size_t max_matrix_value_count = 1'000'000'000;

/// An archive or workbook may expand to this many bytes, plus `max_expansion_ratio` times its own size.
inline constexpr std::size_t base_expansion_bytes = std::size_t{256} << 20;
inline constexpr std::size_t max_expansion_ratio = 200;
inline constexpr std::size_t max_file_count = 100'000;  ///< Of an archive or a directory.
inline constexpr std::size_t max_document_depth = 100;  ///< Nesting of XML and JSON.

}  // namespace driversweep::io::limits
