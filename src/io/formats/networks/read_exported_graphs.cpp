// The text formats in which Cytoscape, NetworkX, R and pandas export a graph.

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <ranges>

#include "core/format.hpp"
#include "io/formats/networks/read_network.hpp"

namespace driversweep::io {
namespace {

/// Splits Cytoscape's edge name "EGFR (interacts with) GRB2".
std::optional<std::pair<std::string_view, std::string_view>> parse_edge_name(std::string_view name) {
  const std::size_t source_end = name.find(" (");
  const std::size_t relation_end = name.rfind(") ");
  if (relation_end == std::string_view::npos || source_end > relation_end) return std::nullopt;
  return std::pair{name.substr(0, source_end), name.substr(relation_end + 2)};
}

/// Returns the confidence in the tokens of a Python dictionary such as "{'weight': 0.9}" or "{'weight':
/// np.float64(0.9)}".
std::optional<double> find_dictionary_confidence(const Input& input, std::span<const std::string_view> tokens) {
  static const auto keys = split_tokens(confidence_keys);
  for (const std::string_view key : keys) {
    const auto entry = std::ranges::find_if(
        tokens, [&](std::string_view token) { return token.ends_with("':") && to_column_key(token) == key; });
    if (tokens.end() - entry < 2) continue;
    const std::string_view text = entry[1]
                                      .substr(0, entry[1].find_first_of(")}"))
                                      .substr(std::min(entry[1].find('(') + 1, entry[1].find_first_of(")}")));
    const double value = parse_number(text);
    if (std::isfinite(value)) return value;
    if (is_missing(text)) return std::nullopt;
    input.reject_row(std::format("the {} \"{}\" is not a plain number; write it like 0.9", key, sanitize_text(text)));
  }
  return std::nullopt;
}

}  // namespace

bool read_cytoscape_table(Input& input, EdgeSink& edges) {
  std::size_t name_column = 0;
  const auto has_edge_names = [&](const HeadRow& row, std::string_view key) {
    name_column = row.find_column(key).value_or(Cells::all_columns);
    return std::ranges::any_of(input.get_head_rows(), [&](const HeadRow& other_row) {
      return parse_edge_name(other_row[name_column]).has_value();
    });
  };
  if (!input.find_header(
          [&](const HeadRow& row) { return has_edge_names(row, "name") || has_edge_names(row, "sharedname"); }))
    return false;
  const std::size_t confidence_column = input.get_header().find_column(confidence_keys).value_or(Cells::all_columns);
  while (input.read_next_row()) {
    const auto endpoints = parse_edge_name(input[name_column]);
    if (!endpoints)
      input.reject_row(
          std::format("the edge name \"{}\" is not like \"EGFR (pp) GRB2\"; export the network as SIF or GraphML",
                      sanitize_text(input[name_column])));
    edges.add_edge(endpoints->first, endpoints->second, input.get_number(confidence_column));
  }
  input.finish("Cytoscape's edge table", false, {input.get_header()[confidence_column]});
  return true;
}

bool read_networkx_edges(Input& input, EdgeSink& edges) {
  constexpr std::string_view separators = " ,\t;";
  const auto has_dictionary = [&](const HeadRow& row) {
    const std::string line = join(row.cells, " ");
    const auto tokens = split_tokens(line, separators);
    return tokens.size() > 2 && tokens[2].starts_with('{') && line.ends_with('}');
  };
  if (2 * std::ranges::count_if(input.get_head_rows(), has_dictionary) <= std::ssize(input.get_head_rows()))
    return false;
  input.skip_title();
  input.preserve_single_cell_rows();
  while (input.read_next_row()) {
    const std::string line = join(input.get_full_row().cells, " ");
    const auto tokens = split_tokens(line, separators);
    if (tokens.size() < 3 || !tokens[2].starts_with('{') || !line.ends_with('}'))
      input.reject_row("the line is not two genes and a dictionary; copy the file again if it was truncated");
    edges.add_edge(tokens[0], tokens[1], find_dictionary_confidence(input, std::span{tokens}.subspan(2)));
  }
  input.finish("NetworkX edges");
  return true;
}

bool read_adjacency_matrix(Input& input, EdgeSink& edges) {
  const auto rows = input.get_head_rows();
  // The header lists the genes of the rows below it, with or without a corner cell.
  const auto is_header = [&](const HeadRow& row) {
    const auto first_row = std::ranges::upper_bound(rows, row.line, {}, &HeadRow::line);
    if (rows.end() - first_row < 2 || first_row->cells.size() < 3 || row.cells.size() + 1 < first_row->cells.size())
      return false;
    const auto has_column = [&](const HeadRow& other_row) {
      return !other_row.keys[0].empty() && std::ranges::contains(row.keys, other_row.keys[0]);
    };
    const auto is_value = [](const std::string& cell) { return is_number(cell) || is_missing(cell); };
    return !std::ranges::all_of(row.cells, is_number) &&
           std::all_of(first_row, rows.end(),
                       [&](const HeadRow& other_row) {
                         return other_row.width == first_row->width &&
                                std::ranges::all_of(other_row.cells | std::views::drop(1), is_value) &&
                                has_column(other_row);
                       }) &&
           !std::ranges::all_of(row.cells | std::views::drop(1), is_value);
  };
  if (!input.find_header(is_header)) return false;
  input.allow_row_names();
  const HeadRow& header = input.get_header();
  struct Entry {
    std::uint32_t row_name;
    std::uint32_t column;
    double value;
  };
  std::vector<Entry> entries;
  NameTable row_names;
  // R changes "HLA-A" to "HLA.A" in a header, so a column takes the name of the row with its key.
  std::map<std::string, std::uint32_t> row_name_by_key;
  while (input.read_next_row()) {
    if (input.get_cells().size() < header.cells.size() || input.get_cells().get_trimmed_size() > header.cells.size())
      input.reject_row_width(header.cells.size());
    const std::uint32_t row_name = row_names.add(input[0]);
    input.check_limit(row_names.size(), limits::max_name_count, "genes");
    row_name_by_key.try_emplace(to_column_key(input[0]), row_name);
    for (std::uint32_t column = 1; column < header.cells.size(); ++column) {
      const double value = input[column] == "0" ? 0 : input.get_number(column).value_or(0);
      if (value < 0)
        input.reject_row(std::format(
            "{} in column {} is negative; give 0 for no edge, and a confidence or 1 for an edge", value, column + 1));
      if (value > 0) entries.push_back({row_name, column, value});
    }
    input.check_limit(entries.size(), 2 * limits::max_edge_count, "entries");
  }
  std::vector<std::string_view> column_names;
  for (const auto& [name, key] : std::views::zip(header.cells, header.keys)) {
    const auto match = row_name_by_key.find(key);
    column_names.emplace_back(row_names.find(name) || match == row_name_by_key.end() ? name : row_names[match->second]);
  }
  for (const auto [row_name, column, value] : entries) edges.add_edge(row_names[row_name], column_names[column], value);
  input.finish("an adjacency matrix");
  return true;
}

}  // namespace driversweep::io
