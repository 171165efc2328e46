#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/formats/input.hpp"

namespace driversweep::io {

/// Collects gene sets by name, in order of first occurrence. A repeated name extends its existing set.
class SetCollector {
 public:
  explicit SetCollector(Input& input) : input_{input} {}

  /// Returns null if `name` is missing. The pointer is valid until the next call.
  Pathway* find_or_add_set(std::string_view name);

  std::optional<GeneId> add_gene(Pathway& set, std::string_view name);
  /// `cell` may contain several genes.
  void add_genes(Pathway& set, std::string_view cell);
  /// Adds the genes in columns [first, end) of the current row; `end` is clamped to the row's size.
  void add_cells(Pathway& set, std::size_t first, std::size_t end = Cells::all_columns);

  /// The distinct genes of all sets, sorted.
  [[nodiscard]] Genes get_member_genes() const;
  /// Calls Input::finish with `format` and moves the non-empty sets out.
  [[nodiscard]] std::vector<Pathway> release_sets(std::string_view format);

 private:
  Input& input_;
  NameDictionary names_{"set", normalize_plain_name};
  std::vector<Pathway> sets_;
  std::size_t member_count_ = 0;
};

/// Reads lines of a name, a description and genes. The description may be omitted if the second cell is recognizable as
/// a gene.
[[nodiscard]] std::vector<Pathway> read_gmt(const LoadContext& context, Input& input);

}  // namespace driversweep::io
