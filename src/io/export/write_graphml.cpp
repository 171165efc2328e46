#include "io/export/write_graphml.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <ostream>

#include "core/format.hpp"
#include "driversweep/core/schema.hpp"
#include "io/export/write_table.hpp"

namespace driversweep::io {
namespace {

struct Attribute {
  std::string_view name;
  const char* type;
  const char* element = "node";
};

constexpr std::array point_attributes{Attribute{"point", "long"}, Attribute{"method", "string"},
                                      Attribute{"cohort", "string"}, Attribute{"network", "string"}};

constexpr std::array element_attributes{Attribute{"name", "string"},
                                        Attribute{"module", "long"},
                                        Attribute{"all_modules", "string"},
                                        Attribute{"pathways", "string"},
                                        Attribute{"frequency", "double"},
                                        Attribute{"known_in", "string"},
                                        Attribute{"confidence", "double", "edge"},
                                        Attribute{"within_module", "boolean", "edge"}};

std::string escape_xml(std::string_view text) {
  std::string xml;
  for (const char character : text) {
    if (std::string_view{"&<>\"\t\n\r"}.find(character) != std::string_view::npos)
      xml += std::format("&#{};", int{character});
    else if (static_cast<unsigned char>(character) < ' ')
      xml += "&#xFFFD;";  // XML 1.0 cannot represent the other control characters.
    else
      xml += character;
  }
  return xml;
}

std::string format_data_element(std::string_view key, const std::string& value) {
  return value.empty() ? "" : std::format("<data key=\"{}\">{}</data>", key, escape_xml(value));
}

/// Returns an empty string if `table` has no column `name`.
std::string get_cell_text(const Table& table, std::string_view name, std::size_t row = 0) {
  const Column* column = table.find(name);
  return column ? format_cell(column->at(row)) : "";
}

std::string format_gene_references(GeneId gene, const Study& study) {
  std::vector<std::string_view> names;
  for (const Reference& reference : study.references)
    if (std::ranges::binary_search(reference.genes, gene)) names.push_back(reference.name);
  return join(names, "; ");
}

}  // namespace

GraphmlWriter::GraphmlWriter(std::ostream& out, const Study& study, const Table& table_schema,
                             std::span<const Parameter> cut_parameters, DatasetLookup dataset_lookup)
    : out_{out}, study_{study}, dataset_lookup_{std::move(dataset_lookup)} {
  out_ << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  const auto write_key_element = [&](const Attribute& attribute) {
    out_ << std::format("<key id=\"{0}\" for=\"{1}\" attr.name=\"{0}\" attr.type=\"{2}\"/>\n", attribute.name,
                        attribute.element, attribute.type);
  };
  std::ranges::for_each(element_attributes, write_key_element);
  std::vector<Attribute> attributes{std::from_range, point_attributes};
  for (const Parameter& parameter : cut_parameters)
    attributes.push_back({parameter.name, parameter.kind == Parameter::Kind::integer ? "long" : "double"});
  for (const Attribute& attribute : attributes) {
    write_key_element(attribute);
    point_columns_.push_back(attribute.name);
  }
  for (const std::string_view column : {"p", "p_grid", "support"})
    if (table_schema.find(column) != nullptr) write_key_element({test_columns_.emplace_back(column), "double"});
  out_ << "<graph id=\"driversweep\" edgedefault=\"undirected\">\n";
}

void GraphmlWriter::add_rows(const Table& block) {
  for (std::size_t row = 0; row < block.get_row_count(); ++row) {
    if (block.find(schema::replicate) && block.get_cells(schema::replicate)[row] > 0) continue;
    const auto has_changed = [&](std::string_view column) {
      return get_cell_text(block, column, row) != get_cell_text(current_point_, column);
    };
    if (std::ranges::any_of(point_columns_, has_changed)) {
      flush_point();
      current_point_ = block.select_rows({&row, 1});
    }
    add_group(block, row);
  }
}

void GraphmlWriter::add_group(const Table& block, std::size_t row) {
  const std::int64_t number = block.get_integers(block.find("rank") ? "rank" : "module")[row];
  std::string test_data;
  for (const std::string_view column : test_columns_)
    test_data += format_data_element(column, get_cell_text(block, column, row));
  for (const GeneId gene : block.get_gene_lists("genes")[row]) {
    Node& node = nodes_[gene];
    if (node.group_numbers.empty()) node.test_data = test_data;
    node.group_numbers.push_back(number);
  }
  for (const std::string suffix : {"_a", "_b"})
    if (block.find("genes" + suffix))
      for (const GeneId gene : block.get_gene_lists("genes" + suffix)[row])
        nodes_.at(gene).pathways.push_back(block.get_texts("pathway" + suffix)[row]);
}

void GraphmlWriter::write_nodes(const Cohort& cohort) {
  std::string point_data;
  for (const std::string_view column : point_columns_)
    point_data += format_data_element(column, get_cell_text(current_point_, column));
  for (auto& [gene, node] : nodes_) {
    node.id = escape_xml(study_.genes[gene]) + (point_count_ > 1 ? std::format(":{}", point_count_) : "");
    out_ << "<node id=\"" << node.id << "\">" << format_data_element("name", study_.genes[gene])
         << format_data_element("module", format_cell(node.group_numbers.front()))
         << format_data_element("all_modules", join(node.group_numbers, " "))
         << format_data_element("pathways", join(node.pathways, "; "))
         << format_data_element("frequency", format_cell(cohort.get_frequency(gene)))
         << format_data_element("known_in", format_gene_references(gene, study_)) << point_data << node.test_data
         << "</node>\n";
  }
}

void GraphmlWriter::write_edges(const Network& network) {
  for (const auto& [gene, node] : nodes_) {
    const std::vector<std::uint32_t>& offsets = network.neighbours.offsets;
    for (std::size_t edge_index = offsets[to_index(gene)]; edge_index < offsets[to_index(gene) + 1]; ++edge_index) {
      const auto neighbour = nodes_.find(network.neighbours.entries[edge_index]);
      if (neighbour == nodes_.end() || neighbour->first < gene) continue;
      const bool is_within_module =
          std::ranges::find_first_of(node.group_numbers, neighbour->second.group_numbers) != node.group_numbers.end();
      out_ << "<edge source=\"" << node.id << "\" target=\"" << neighbour->second.id << "\">"
           << format_data_element("confidence",
                                  format_cell(network.confidence.empty() ? 1.0 : network.confidence[edge_index]))
           << format_data_element("within_module", is_within_module ? "true" : "false") << "</edge>\n";
    }
  }
}

void GraphmlWriter::flush_point() {
  if (nodes_.empty()) return;
  ++point_count_;
  const Dataset dataset = dataset_lookup_(current_point_);
  write_nodes(*dataset.cohort);
  if (dataset.network) write_edges(*dataset.network);
  nodes_.clear();
}

std::size_t GraphmlWriter::finish() {
  flush_point();
  out_ << "</graph>\n</graphml>\n";
  return point_count_;
}

}  // namespace driversweep::io
