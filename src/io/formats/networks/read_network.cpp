#include "io/formats/networks/read_network.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include "core/format.hpp"
#include "io/formats/documents/graph_document.hpp"
#include "io/formats/gene_cells.hpp"

namespace driversweep::io {
namespace {

constexpr std::array network_readers{
    read_biogrid, read_mitab, read_hippie, read_cytoscape_table, read_networkx_edges, read_adjacency_matrix, read_sif};

bool is_network_row(const HeadRow& row) {
  return has_endpoint_columns(row) || row.find_column("officialsymbolinteractora taxidinteractora sharedinteraction") ||
         (is_well_known_gene(row[0]) && has_well_known_genes(row.cells));
}

}  // namespace

EdgeSink::EdgeSink(Input& input, const GeneIndex* index, std::optional<double> min_confidence)
    : input_{input}, index_{index}, min_confidence_{min_confidence} {
  constexpr std::size_t typical_edge_count = std::size_t{1} << 17;
  edges_.reserve(typical_edge_count);  // Untouched pages cost nothing, whereas each reallocation faults in new ones.
}

GeneId EdgeSink::resolve_symbol(std::string_view name) {
  if (name.size() > 5 && name[5] == ':' && equals_ignore_case(name.substr(0, 5), "CHEBI")) {
    input_.get_counter("dropped: a chemical, not a gene").add();
    return GeneIndex::no_gene;
  }
  const GeneId gene = to_gene_id(input_.resolve_number(input_.get_context().genes, name));
  if (!input_.get_context().aliases.empty() && !name.empty() && strip_trailing_digits(name).empty())
    entrez_ids_.add(name);
  return gene;
}

GeneId EdgeSink::resolve_key(std::string_view key) {
  const GeneId gene = index_->find_gene(key);
  if (gene == GeneIndex::no_key)
    input_.reject_row(std::format("\"{}\" is not in the index {}; use the index made for this edge list",
                                  sanitize_text(key), index_->get_file_name()));
  if (gene == GeneIndex::no_gene) input_.get_counter("dropped: the index has no gene for one end").add();
  return gene;
}

void EdgeSink::add_edge(std::string_view a, std::string_view b, const std::optional<double>& confidence) {
  if (confidence > max_confidence_) max_confidence_ = confidence;
  const auto resolve_endpoint = [&](std::string_view name) {
    return index_ == nullptr ? resolve_symbol(name) : resolve_key(name);
  };
  const GeneId first = resolve_endpoint(a);
  const GeneId second = first == GeneIndex::no_gene ? first : resolve_endpoint(b);
  if (second == GeneIndex::no_gene) return;
  if (first == second) return self_loop_counter_.add();
  if (min_confidence_ && confidence.value_or(0) < *min_confidence_)
    return (confidence ? low_confidence_counter_ : unscored_counter_).add();
  input_.check_limit(edges_.size() + 1, limits::max_edge_count, "edges");
  edges_.push_back({first, second, confidence.value_or(0)});
}

/// Many small numbers are valid Entrez ids, but real ids are never consecutive.
void EdgeSink::reject_node_numbers() const {
  double max_id = 0;
  for (std::size_t index = 0; index < entrez_ids_.size(); ++index)
    max_id = std::max(max_id, parse_number(entrez_ids_[index]));
  if (entrez_ids_.size() > 1 && 2 * static_cast<double>(entrez_ids_.size()) > max_id)
    input_.reject_file(
        "the nodes are numbered consecutively, so they are not Entrez ids; give the network's index file");
}

std::vector<Edge> EdgeSink::take_edges() {
  reject_node_numbers();
  if (!max_confidence_) {
    if (min_confidence_ > 0.0)
      input_.reject_file("no edge has a confidence to compare with min_confidence; omit min_confidence");
    for (Edge& edge : edges_) edge.confidence = 1;
  }
  if (edges_.empty() && max_confidence_ && max_confidence_ < min_confidence_)
    input_.reject_file(std::format("no edge reaches min_confidence {}; lower it to at most {}",
                                   format_real(*min_confidence_), format_real(*max_confidence_)));
  if (edges_.empty())
    input_.reject_file(
        "no row joins two different, named genes; check its columns, and that BioGRID or PSI-MITAB rows are human");
  return std::move(edges_);
}

void reject_network_format(const Input& input, std::string_view reason) {
  input.reject_format(reason,
                      "an edge list, with two genes and any confidence on each line; an adjacency list or matrix; SIF; "
                      "STRING; BioGRID; PSI-MITAB; HIPPIE; GraphML; CX; and Cytoscape's edge table");
}

std::vector<Edge> read_network(LoadContext& context, const NetworkFiles& files) {
  const std::string key = "networks." + files.name;
  const std::string label = format_network_label(files.name);
  std::optional<GeneIndex> index;
  if (!files.index.empty()) index.emplace(context, Source{key + ".index", files.index, label});
  std::optional<double> min_confidence;
  if (!files.min_confidence.empty()) min_confidence = std::ranges::min(files.min_confidence);

  const Source source{key + ".edges", files.edges, label};
  LineReader lines = open_source(context, source, is_network_row);
  const auto document_format = convert_graph_document(lines);
  Input input{context, source, std::move(lines), SpaceHandling::separate};
  EdgeSink edges{input, index ? &*index : nullptr, min_confidence};
  if (document_format ||
      std::ranges::none_of(network_readers, [&](const auto& read_format) { return read_format(input, edges); }))
    read_edge_list(input, edges, document_format.value_or("an edge list"));
  return edges.take_edges();
}

}  // namespace driversweep::io
