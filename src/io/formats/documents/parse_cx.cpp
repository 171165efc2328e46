#include <format>
#include <istream>
#include <map>
#include <nlohmann/json.hpp>
#include <streambuf>
#include <tuple>
#include <utility>

#include "io/formats/documents/graph_document.hpp"
#include "io/text/limits.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

using Json = nlohmann::json;

/// Presents the unread text of a LineReader as a stream, and limits the size of one aspect element.
class ElementStreamBuffer final : public std::streambuf {
 public:
  ElementStreamBuffer(LineReader& lines, const GraphDocument& document) : lines_{lines}, document_{document} {}

  void start_element() { element_bytes_ = 0; }

 private:
  int_type underflow() override {
    if (element_bytes_ > limits::max_line_bytes)
      document_.reject_document(std::format("a CX element exceeds the limit of {} bytes; export the network as a table",
                                            format_with_commas(limits::max_line_bytes)));
    chunk_ = lines_.peek_bytes(1);
    lines_.skip_bytes(chunk_.size());
    element_bytes_ += chunk_.size();
    setg(chunk_.data(), chunk_.data(), chunk_.data() + chunk_.size());
    return chunk_.empty() ? traits_type::eof() : traits_type::to_int_type(chunk_.front());
  }

  LineReader& lines_;
  const GraphDocument& document_;
  std::string chunk_;
  std::size_t element_bytes_ = 0;
};

std::string to_cell_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number() ? value.dump() : "";
}

/// Reads the elements of CX 1, which has attributes in aspects of their own, and of CX 2, which has them under "v".
class CxElementReader {
 public:
  explicit CxElementReader(GraphDocument& document) : document_{document} {}

  void read_element(const std::string& aspect, const Json& element) {
    if (aspect == "nodes" || aspect == "edges") {
      const Json& id = element.contains("@id") ? element.at("@id") : element.at("id");
      if (aspect == "edges")
        document_.set_endpoints(register_edge(id), to_cell_text(element.at("s")), to_cell_text(element.at("t")));
      for (const auto& [name, value] : defaults_[aspect])
        if (!has_value(aspect, element, name)) set_attribute(aspect, id, name, value);
      if (element.contains("n")) set_attribute(aspect, id, "name", element.at("n"));
      if (!element.contains("v")) return;
      for (const auto& [key, value] : element.at("v").items())
        set_attribute(aspect, id, resolve_alias(aspect, key), value);
    } else if ((aspect == "nodeAttributes" || aspect == "edgeAttributes") && element.contains("v")) {
      for (const Json& id : element.at("po"))  // Iterating a number yields that number.
        set_attribute(aspect == "nodeAttributes" ? "nodes" : "edges", id, to_cell_text(element.at("n")),
                      element.at("v"));
    } else if (aspect == "attributeDeclarations") {
      for (const auto& [target, declarations] : element.items())
        for (const auto& [name, declaration] : declarations.items()) declare_attribute(target, name, declaration);
    } else if (aspect == "cySubNetworks" && ++subnetwork_count_ > 1) {
      document_.reject_document("the CX is a collection of several networks; export one network, not the collection");
    } else if (aspect == "status" && element.contains("success") && element.at("success") == false) {
      document_.reject_document("the CX status reports a failed export; download the network again");
    }
  }

 private:
  void declare_attribute(const std::string& aspect, const std::string& name, const Json& declaration) {
    constexpr std::size_t max_default_count = 100;
    if (declaration.contains("a")) aliases_[{aspect, to_cell_text(declaration.at("a"))}] = name;
    if (declaration.contains("v") && defaults_[aspect].size() < max_default_count)
      defaults_[aspect][name] = to_cell_text(declaration.at("v")).substr(0, limits::max_name_bytes + 1);
  }

  /// Whether `element` overrides the default of the attribute `name`, under that name or its alias.
  [[nodiscard]] bool has_value(const std::string& aspect, const Json& element, const std::string& name) const {
    if (!element.contains("v")) return false;
    for (const auto& [key, value] : element.at("v").items())
      if (!value.is_null() && resolve_alias(aspect, key) == name) return true;
    return false;
  }

  [[nodiscard]] std::string resolve_alias(const std::string& aspect, const std::string& key) const {
    const auto alias = aliases_.find({aspect, key});
    return alias == aliases_.end() ? key : alias->second;
  }

  std::size_t register_edge(const Json& id) { return edge_ids_.add(to_cell_text(id)); }

  void set_attribute(std::string_view aspect, const Json& id, std::string_view name, const Json& value) {
    if (aspect == "nodes")
      document_.set_node_attribute(document_.register_node(to_cell_text(id)), name, to_cell_text(value));
    else
      document_.set_edge_attribute(register_edge(id), name, to_cell_text(value));
  }

  GraphDocument& document_;
  NameTable edge_ids_;
  std::size_t subnetwork_count_ = 0;
  std::map<std::pair<std::string, std::string>, std::string> aliases_;  ///< Attribute names by aspect and alias.
  std::map<std::string, std::map<std::string, std::string>> defaults_;  ///< Values by aspect and attribute name.
};

}  // namespace

void parse_cx(LineReader& lines, GraphDocument& document) {
  // A document is an array of objects, each of which maps an aspect's name to an array of elements.
  constexpr int aspect_depth = 2;
  constexpr int element_depth = 3;
  ElementStreamBuffer buffer{lines, document};
  std::istream stream{&buffer};
  CxElementReader reader{document};
  std::string aspect;
  const auto read_and_discard = [&](int depth, Json::parse_event_t event, Json& value) {
    if (std::cmp_greater(depth, limits::max_document_depth))
      document.reject_document(std::format("the JSON exceeds the limit of {} levels of nesting; export it again",
                                           limits::max_document_depth));
    if (event == Json::parse_event_t::key && depth == aspect_depth) aspect = value.get<std::string>();
    if (event != Json::parse_event_t::object_end || depth > element_depth) return true;
    if (depth == element_depth) reader.read_element(aspect, value);
    buffer.start_element();
    return false;
  };
  try {
    std::ignore = Json::parse(stream, read_and_discard);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    document.reject_document(std::format("the CX is malformed ({}); export or download it again",
                                         sanitize_text(reason.substr(reason.find(' ') + 1))));
  }
}

}  // namespace driversweep::io
