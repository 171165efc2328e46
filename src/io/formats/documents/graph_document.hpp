#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/text/line_reader.hpp"
#include "io/text/name_table.hpp"

namespace driversweep::io {

/// The nodes and edges of a GraphML or CX document, whose elements may refer to later ones.
class GraphDocument {
 public:
  /// `path` is for error messages.
  explicit GraphDocument(std::string path) : path_{std::move(path)} {}

  /// Returns the index of the node `id`, which need not have been declared.
  std::uint32_t register_node(std::string_view id);
  /// Uses `value` if `name` is the best attribute so far for the node's symbol, or its type.
  void set_node_attribute(std::uint32_t node, std::string_view name, std::string_view value);
  void set_endpoints(std::size_t edge_index, std::string_view source_id, std::string_view target_id);
  /// Uses `value` if `name` is the best attribute so far for the confidence.
  void set_edge_attribute(std::size_t edge_index, std::string_view name, std::string_view value);

  /// Returns an edge list with a header. A node that is not a gene is written as "."; one without a symbol has its id.
  [[nodiscard]] std::string format_edge_list() const;
  [[noreturn]] void reject_document(const std::string& message) const;

 private:
  static constexpr std::size_t no_rank = std::numeric_limits<std::size_t>::max();

  struct Node {
    std::string symbol;
    std::size_t symbol_rank = no_rank;
    bool is_gene = true;
  };
  struct EdgeEntry {
    std::optional<std::pair<std::uint32_t, std::uint32_t>> endpoints;
    double confidence = 0;
    std::size_t confidence_rank = no_rank;
  };

  EdgeEntry& get_edge(std::size_t edge_index);

  std::string path_;
  NameTable node_ids_;
  std::vector<Node> nodes_;
  std::vector<EdgeEntry> edges_;
  std::size_t confidence_rank_ = no_rank;  ///< Of the best attribute of any edge; the others are ignored.
};

void parse_graphml(LineReader& lines, GraphDocument& document);
void parse_cx(LineReader& lines, GraphDocument& document);

/// If `lines` is GraphML or CX, replaces its text by an edge list and returns the name of the format.
std::optional<std::string_view> convert_graph_document(LineReader& lines);

}  // namespace driversweep::io
