// The only file that depends on the TOML parser.

// toml++ 3.3 fails an assertion on malformed input such as `[=]`, which it reports correctly without the assertion.
#define TOML_ASSERT(expression) static_assert(true)
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "driversweep/core/error.hpp"
#include "io/export/write_table.hpp"
#include "sweep/config/entry.hpp"

namespace driversweep::sweep {
namespace {

constexpr int max_depth = 8;

std::string format_toml_scalar(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* real = node.as_floating_point())
    return std::isnan(real->get()) ? "nan" : io::format_cell(real->get());
  std::ostringstream stream;  // A boolean, or a time such as Slurm's 02:00:00.
  stream << toml::toml_formatter{node};
  return stream.str();
}

/// Fills `entry` from `node`; its name and source are already set.
void convert_node(const toml::node& node, Entry& entry, int depth = 0) {
  entry.line = entry.is_from_flag ? 0 : node.source().begin.line;
  if (depth > max_depth) entry.throw_error(entry.key + " is nested too deeply for a sweep file");
  const auto add_child = [&](const toml::node& child, const std::string& name, const std::string& key) {
    entry.children.push_back({.name = name, .key = key, .source = entry.source, .is_from_flag = entry.is_from_flag});
    convert_node(child, entry.children.back(), depth + 1);
  };
  if (const toml::table* table = node.as_table()) {
    entry.kind = table->is_inline() ? Entry::Kind::inline_table : Entry::Kind::section;
    std::vector<std::pair<std::string, const toml::node*>> members;
    for (const auto& [name, child] : *table) members.emplace_back(name.str(), &child);
    // toml++ sorts keys, but the order of the networks matters.
    std::stable_sort(members.begin(), members.end(),
                     [](const auto& a, const auto& b) { return a.second->source().begin < b.second->source().begin; });
    for (const auto& [name, child] : members)
      add_child(*child, name, entry.key.empty() ? name : entry.key + "." + name);
  } else if (const toml::array* list = node.as_array()) {
    entry.kind = Entry::Kind::list;
    for (const toml::node& item : *list) add_child(item, entry.name, entry.key);
  } else {
    entry.kind = Entry::Kind::scalar;
    entry.value = format_toml_scalar(node);
  }
}

Entry parse_toml_entry(std::string_view text, const std::string& source, bool is_from_flag) {
  Entry root{.source = source, .is_from_flag = is_from_flag};
  convert_node(toml::parse(text), root);
  root.line = 0;
  return root;
}

}  // namespace

Entry parse_document(std::string_view toml, const std::string& path) {
  try {
    return parse_toml_entry(toml, path, false);
  } catch (const toml::parse_error& error) {
    throw InputError{path, error.source().begin.line,
                     std::string{error.description()} +
                         "; a sweep file is TOML, with lines such as edges = \"data/edges.tsv\" or beta = [0.3, 0.4]"};
  }
}

Entry parse_assignment(const std::string& assignment, const std::string& flag) {
  if (const std::size_t equals_index = assignment.find('='); equals_index != std::string::npos) {
    const std::string quoted_assignment =
        assignment.substr(0, equals_index + 1) + quote_toml_string(assignment.substr(equals_index + 1));
    // An unquoted # would start a comment and truncate the value.
    const bool has_unquoted_hash = assignment.find('#') < assignment.find_first_of("\"'");
    for (const std::string& candidate : {has_unquoted_hash ? quoted_assignment : assignment, quoted_assignment}) {
      try {
        return parse_toml_entry(candidate, flag, true);
      } catch (const toml::parse_error&) {
        continue;
      }
    }
  }
  throw InputError{flag, 0,
                   "cannot read \"" + assignment + "\"; write section.key=value, such as replicates.bootstrap=100"};
}

std::string quote_toml_string(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter{toml::value<std::string>{text}, toml::format_flags::allow_unicode_strings};
  return stream.str();
}

}  // namespace driversweep::sweep
