#include "io/formats/documents/graph_document.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <iterator>
#include <span>

#include "driversweep/core/error.hpp"
#include "io/text/limits.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

// In descending priority.
constexpr auto symbol_attribute_keys =
    std::to_array<std::string_view>({"hugosymbol", "genesymbol", "symbol", "genename", "preferredname", "displayname",
                                     "gene", "name", "sharedname", "label", "nodelabel"});
constexpr auto confidence_attribute_keys = std::to_array<std::string_view>(
    {"confidence", "combinedscore", "confidencescore", "score", "stringdbscore", "miscore", "weight", "probability"});

/// Returns the index of `name` in `keys`, or the maximum value if it is absent.
std::size_t find_attribute_rank(std::span<const std::string_view> keys, std::string_view name) {
  const auto key = std::ranges::find(keys, to_column_key(name));
  return key == keys.end() ? std::numeric_limits<std::size_t>::max() : static_cast<std::size_t>(key - keys.begin());
}

}  // namespace

std::uint32_t GraphDocument::register_node(std::string_view id) {
  if (id.empty() || id.size() > limits::max_name_bytes)
    reject_document("a node or an edge's end has no valid id; export the network again");
  const std::uint32_t node = node_ids_.add(id);
  if (node == limits::max_name_count)
    reject_document(std::format("the network exceeds the limit of {} nodes; provide a subset",
                                format_with_commas(limits::max_name_count)));
  if (node == nodes_.size()) nodes_.push_back({std::string{id}});
  return node;
}

void GraphDocument::set_node_attribute(std::uint32_t node, std::string_view name, std::string_view value) {
  constexpr std::string_view other_types =
      "chemical smallmolecule compound drug metabolite complex proteinfamily phenotype stimulus disease";
  if (equals_ignore_case(name, "type") || name == "stringdb::node type")
    nodes_[node].is_gene = !is_in_token_list(to_column_key(value), other_types);
  const std::size_t rank = find_attribute_rank(symbol_attribute_keys, name);
  if (rank >= nodes_[node].symbol_rank || trim_whitespace(value).empty()) return;
  nodes_[node].symbol = trim_whitespace(value).substr(0, limits::max_name_bytes + 1);
  nodes_[node].symbol_rank = rank;
}

GraphDocument::EdgeEntry& GraphDocument::get_edge(std::size_t edge_index) {
  if (edge_index >= limits::max_edge_count)
    reject_document(std::format("the network exceeds the limit of {} edges; provide a subset",
                                format_with_commas(limits::max_edge_count)));
  if (edge_index >= edges_.size()) edges_.resize(edge_index + 1);
  return edges_[edge_index];
}

void GraphDocument::set_endpoints(std::size_t edge_index, std::string_view source_id, std::string_view target_id) {
  get_edge(edge_index).endpoints = {register_node(source_id), register_node(target_id)};
}

void GraphDocument::set_edge_attribute(std::size_t edge_index, std::string_view name, std::string_view value) {
  const std::size_t rank = find_attribute_rank(confidence_attribute_keys, name);
  if (rank == no_rank || rank > confidence_rank_) return;
  const double confidence = parse_number(trim_whitespace(value));
  if (!std::isfinite(confidence)) return;
  EdgeEntry& edge = get_edge(edge_index);
  edge.confidence = confidence;
  edge.confidence_rank = confidence_rank_ = rank;
}

std::string GraphDocument::format_edge_list() const {
  for (const Node& node : nodes_)
    if (node.is_gene && (!is_plain_text(node.symbol) || node.symbol.contains('"')))
      reject_document(std::format("the node name \"{}\" has a quote or a control character; correct it",
                                  sanitize_text(node.symbol)));
  const auto get_name = [&](std::uint32_t node) {
    return nodes_[node].is_gene ? std::string_view{nodes_[node].symbol} : ".";
  };
  const bool has_confidence = confidence_rank_ != no_rank;
  std::string text = has_confidence
                         ? std::format("source\ttarget\t{}\n", confidence_attribute_keys.at(confidence_rank_))
                         : "source\ttarget\n";
  for (const EdgeEntry& edge : edges_) {
    if (!edge.endpoints) continue;
    text.append(get_name(edge.endpoints->first)).append("\t").append(get_name(edge.endpoints->second));
    if (has_confidence)
      text += edge.confidence_rank == confidence_rank_ ? std::format("\t{}", edge.confidence) : "\tNA";
    text += '\n';
  }
  return text;
}

void GraphDocument::reject_document(const std::string& message) const { throw InputError{path_, 0, message}; }

std::optional<std::string_view> convert_graph_document(LineReader& lines) {
  constexpr std::size_t signature_bytes = 4096;
  const std::string_view prefix = trim_whitespace(lines.peek_bytes(signature_bytes).substr(0, signature_bytes));
  const bool is_graphml = prefix.starts_with('<') && prefix.contains("<graphml");
  const bool is_cx =
      prefix.starts_with('[') && trim_whitespace(prefix.substr(1)).starts_with('{') &&
      std::ranges::any_of(std::array{R"("numberVerification")", R"("CXVersion")", R"("metaData")", R"("nodes")"},
                          [&](const char* key) { return prefix.contains(key); });
  if (!is_graphml && !is_cx) return std::nullopt;
  GraphDocument document{lines.get_path()};
  (is_graphml ? parse_graphml : parse_cx)(lines, document);
  lines.replace_text(document.format_edge_list());
  return is_graphml ? "GraphML edges" : "CX edges";
}

}  // namespace driversweep::io
