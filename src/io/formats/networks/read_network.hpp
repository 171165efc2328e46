#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driversweep/io/input_files.hpp"
#include "io/formats/input.hpp"
#include "io/formats/networks/gene_index.hpp"

namespace driversweep::io {

/// Returns the edges with confidence >= min(`files.min_confidence`), without self-loops; duplicates are possible. A
/// missing confidence is 0 if any other edge has one, and 1 otherwise.
[[nodiscard]] std::vector<Edge> read_network(LoadContext& context, const NetworkFiles& files);

/// A network's name in the audit.
[[nodiscard]] inline std::string format_network_label(const std::string& name) {
  return name == "network" ? name : "network " + name;
}

/// Collects the edges from the format-specific readers.
class EdgeSink {
 public:
  /// `index` is null without an index file.
  EdgeSink(Input& input, const GeneIndex* index, std::optional<double> min_confidence);

  /// `a` and `b` are symbols, or keys of the index.
  void add_edge(std::string_view a, std::string_view b, const std::optional<double>& confidence = {});
  [[nodiscard]] std::vector<Edge> take_edges();
  [[nodiscard]] bool has_threshold() const { return min_confidence_ > 0.0; }

 private:
  /// Each returns GeneIndex::no_gene for an endpoint that is dropped.
  GeneId resolve_symbol(std::string_view name);
  GeneId resolve_key(std::string_view key);
  void reject_node_numbers() const;

  Input& input_;
  const GeneIndex* index_;
  std::optional<double> min_confidence_;
  std::optional<double> max_confidence_;
  std::vector<Edge> edges_;
  NameTable entrez_ids_;  ///< The numeric names, where the aliases map Entrez ids.
  Counter& self_loop_counter_ = input_.get_counter("dropped: a gene with itself");
  Counter& unscored_counter_ = input_.get_warning_counter("dropped: no confidence to compare with min_confidence");
  Counter& low_confidence_counter_ = input_.get_counter("dropped: below min_confidence");
};

/// Each returns false, without consuming input, for another format.
bool read_biogrid(Input& input, EdgeSink& edges);
bool read_mitab(Input& input, EdgeSink& edges);
bool read_hippie(Input& input, EdgeSink& edges);
bool read_cytoscape_table(Input& input, EdgeSink& edges);
bool read_networkx_edges(Input& input, EdgeSink& edges);
bool read_adjacency_matrix(Input& input, EdgeSink& edges);
bool read_sif(Input& input, EdgeSink& edges);
/// Reads an edge list or an adjacency list, the formats that need no header. `format` names an edge list in the audit.
void read_edge_list(Input& input, EdgeSink& edges, std::string_view format);

[[noreturn]] void reject_network_format(const Input& input, std::string_view reason);

/// The header keys of a confidence, in descending priority.
inline constexpr std::string_view confidence_keys =
    "confidence combinedscore confidencescore score stringdbscore miscore weight probability";

/// Whether `row` names two columns of endpoints, such as gene1 and gene2.
[[nodiscard]] bool has_endpoint_columns(const HeadRow& row);
/// Consumes the header of an edge table, if present, and returns the column indices of the two endpoints.
[[nodiscard]] std::pair<std::size_t, std::size_t> find_endpoint_columns(Input& input);

}  // namespace driversweep::io
