#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace driversweep {

/// Ids follow the bytewise order of names, so breaking a tie by id breaks it by name.
enum class GeneId : std::uint32_t {};
enum class SampleId : std::uint32_t {};

/// A set of genes, sorted by id.
using Genes = std::vector<GeneId>;

template <class Id>
  requires std::is_enum_v<Id>
constexpr std::size_t to_index(Id id) {
  return static_cast<std::size_t>(id);
}

constexpr GeneId to_gene_id(std::size_t index) { return static_cast<GeneId>(index); }
constexpr SampleId to_sample_id(std::size_t index) { return static_cast<SampleId>(index); }

}  // namespace driversweep
