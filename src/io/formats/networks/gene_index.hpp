#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/formats/input.hpp"

namespace driversweep::io {

/// Maps the node numbers or protein ids of an edge file to genes.
class GeneIndex {
 public:
  static constexpr GeneId no_key{no_number - 1};
  static constexpr GeneId no_gene{no_number};  ///< Of a key whose gene is missing or dropped.

  GeneIndex(LoadContext& context, const Source& source);

  [[nodiscard]] const std::string& get_file_name() const { return file_name_; }
  [[nodiscard]] GeneId find_gene(std::string_view key) const;

 private:
  /// Returns the entry of `key`, which is `no_key` if it is new.
  GeneId& find_or_add_entry(std::string_view key);

  std::string file_name_;
  std::vector<GeneId> genes_by_number_;  ///< For keys that are small numbers, which need no hash table.
  NameTable other_keys_;
  std::vector<GeneId> other_genes_;  ///< Parallel to `other_keys_`.
};

}  // namespace driversweep::io
