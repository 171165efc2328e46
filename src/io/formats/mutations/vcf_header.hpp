#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "io/formats/mutations/call_file.hpp"

namespace driversweep::io {

/// The fixed columns of a VCF record.
namespace vcf_columns {
inline constexpr std::size_t chromosome = 0;
inline constexpr std::size_t position = 1;
inline constexpr std::size_t reference = 3;
inline constexpr std::size_t alternates = 4;
inline constexpr std::size_t filter = 6;
inline constexpr std::size_t info = 7;
inline constexpr std::size_t format = 8;
}  // namespace vcf_columns

/// The indices of the fields in one annotation of VEP's CSQ or SnpEff's ANN.
struct AnnotationFields {
  static constexpr std::size_t absent = std::numeric_limits<std::size_t>::max();

  std::string info_prefix;  ///< Such as "CSQ=".
  bool is_from_vep = false;
  std::size_t allele = absent;
  std::size_t allele_number = absent;
  std::size_t consequence = absent;
  std::size_t symbol = absent;
  std::size_t gene_id = absent;
  std::size_t protein_change = absent;
  std::size_t canonical = absent;
};

struct VcfTumour {
  std::optional<std::size_t> column;  ///< Nullopt if the VCF has no sample columns.
  std::uint32_t sample = 0;
};

struct VcfHeader {
  AnnotationFields fields;
  std::vector<VcfTumour> tumours;
  std::optional<std::size_t> normal_column;  ///< Set if there is exactly one normal sample.
  std::size_t column_count = 0;
};

/// Reads the lines up to and including "#CHROM", and marks the tumours as sequenced.
[[nodiscard]] VcfHeader read_vcf_header(const CallFile& file);

}  // namespace driversweep::io
