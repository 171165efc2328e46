#include <format>
#include <map>

#include "io/containers/xml_parser.hpp"
#include "io/formats/documents/graph_document.hpp"

namespace driversweep::io {
namespace {

class GraphmlParser final : public XmlParser {
 public:
  GraphmlParser(const std::string& path, GraphDocument& document) : XmlParser{path}, document_{document} {}

 private:
  struct Key {
    std::string attribute_name;
    bool is_for_edges = false;
  };

  void start_element(std::string_view name, XmlAttributes attributes) override {
    constexpr std::size_t max_key_count = 10'000;
    if (name == "key") {
      if (keys_.size() == max_key_count)
        reject_document(std::format("the network exceeds the limit of {} attributes; export fewer", max_key_count));
      key_id_ = attributes["id"];
      keys_[key_id_] = {attributes["attr.name"].empty() ? key_id_ : std::string{attributes["attr.name"]},
                        attributes["for"] == "edge"};
    } else if (name == "data") {
      key_id_ = attributes["key"];
    } else if (name == "node") {
      open_nodes_.push_back(document_.register_node(attributes["id"]));
    } else if (name == "edge") {
      document_.set_endpoints(edge_count_++, attributes["source"], attributes["target"]);
      is_in_edge_ = true;
      for (const auto& [attribute_name, value] : edge_defaults_)
        document_.set_edge_attribute(edge_count_ - 1, attribute_name, value);
    } else if (name == "hyperedge") {
      reject_document("the network has hyperedges; export it with edges between two genes");
    }
  }

  void end_element(std::string_view name, std::string_view text) override {
    const auto key = name == "data" || name == "default" ? keys_.find(key_id_) : keys_.end();
    std::string_view attribute_name = name == "data" ? std::string_view{key_id_} : name;
    if (key != keys_.end()) attribute_name = key->second.attribute_name;
    if (name == "node") {
      open_nodes_.pop_back();
    } else if (name == "edge") {
      is_in_edge_ = false;
    } else if (name == "default" && key != keys_.end() && key->second.is_for_edges) {
      edge_defaults_[key->second.attribute_name] = text;
    } else if (name == "data" && is_in_edge_) {
      document_.set_edge_attribute(edge_count_ - 1, attribute_name, text);
    } else if ((name == "data" || name == "NodeLabel") && !is_in_edge_ &&
               !open_nodes_.empty()) {  // yEd writes NodeLabel.
      document_.set_node_attribute(open_nodes_.back(), attribute_name, text);
    }
  }

  GraphDocument& document_;
  std::map<std::string, Key> keys_;                   ///< By id.
  std::map<std::string, std::string> edge_defaults_;  ///< By attribute name.
  std::string key_id_;                                ///< Of the last `key` or `data` element.
  std::vector<std::uint32_t> open_nodes_;             ///< A node may hold a nested graph.
  std::size_t edge_count_ = 0;
  bool is_in_edge_ = false;
};

}  // namespace

void parse_graphml(LineReader& lines, GraphDocument& document) {
  GraphmlParser parser{lines.get_path(), document};
  for (bool has_more = true; has_more;) {
    const std::string_view chunk = lines.peek_bytes(1);
    parser.parse_chunk(chunk);
    lines.skip_bytes(chunk.size());
    has_more = !chunk.empty();
  }
}

}  // namespace driversweep::io
