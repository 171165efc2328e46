#include "io/formats/read_gene_sets.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "io/formats/networks/read_network.hpp"
#include "io/formats/set_collector.hpp"

namespace driversweep::io {
namespace {

constexpr std::string_view pathway_keys = "pathway pathwayname geneset gsname set term module setname name";

std::vector<Pathway> read_membership_table(Input& input) {
  const std::size_t set_column = *input.get_header().find_column(pathway_keys);
  const std::size_t gene_column = *input.get_header().find_column(columns::gene);
  // If the gene column is last, a row may have more genes than header cells.
  const std::size_t end_column =
      gene_column + 1 == input.get_header().cells.size() ? Cells::all_columns : gene_column + 1;
  // An exported table numbers the modules of each point from 1.
  const auto point_column = input.get_header().find_column("point");
  std::set<std::string> prefixes;
  SetCollector sets{input};
  while (input.read_next_row()) {
    input.require_columns(std::max(set_column, gene_column) + 1);
    std::string name{input[set_column]};
    if (point_column && is_number(input[*point_column]) && !is_missing(name))
      name.insert(0, *prefixes.insert("point" + std::string{input[*point_column]} + "_module").first);
    if (Pathway* set = sets.find_or_add_set(name)) sets.add_cells(*set, gene_column, end_column);
  }
  std::vector<Pathway> result = sets.release_sets("sets and their genes");
  if (prefixes.size() == 1)
    for (Pathway& set : result)
      if (set.name.starts_with(*prefixes.begin())) set.name.erase(0, prefixes.begin()->size());
  return result;
}

/// Without a direction column, every edge is directed from source to target.
std::vector<Pathway> read_pathway_edges(Input& input) {
  const HeadRow& header = input.get_header();
  const std::size_t set_column = header.find_column(pathway_keys).value_or(0);
  const std::size_t source_column = header.find_column("source src from").value_or(1);
  const std::size_t target_column = header.find_column("target dest dst to").value_or(2);
  const auto direction_column = input.has_header() ? header.find_column("direction directed") : 3;
  SetCollector sets{input};
  while (input.read_next_row()) {
    input.require_columns(std::max({set_column, source_column, target_column, direction_column.value_or(0)}) + 1);
    const std::string direction = direction_column ? to_lower_case(input[*direction_column]) : "directed";
    const bool is_directed = is_in_token_list(direction, "directed true yes 1");
    if (!is_directed && !is_in_token_list(direction, "undirected false no 0"))
      input.reject_row("the direction is \"" + sanitize_text(direction) + "\"; write directed or undirected");
    Pathway* set = sets.find_or_add_set(input[set_column]);
    if (set == nullptr) continue;
    const auto source = sets.add_gene(*set, input[source_column]);
    const auto target = sets.add_gene(*set, input[target_column]);
    if (source && target && source != target) set->edges.push_back({*source, *target, is_directed});
  }
  return sets.release_sets("pathway edges");
}

/// SET is also a gene symbol, which a GMT line may contain after a description such as "genes".
bool is_membership_header(const HeadRow& row) {
  const auto set_column = row.find_column(pathway_keys);
  return set_column && (*set_column < 2 || row[*set_column] != "SET") && row.find_column(columns::gene);
}

/// GMT's second column is a description: empty, "na", free text, a URL, or identical on every line.
bool is_gmt(const Input& input) {
  const auto rows = input.get_head_rows();
  const auto has_description = [&](const HeadRow& row) {
    const bool has_delimiter = row[1].find_first_of(" :=_") != std::string_view::npos;
    return row.cells.size() > 2 &&
           (is_missing(row[1]) || has_delimiter || (rows.size() > 1 && row[1] == rows[0][1] && row[1] == rows[1][1]));
  };
  if (to_lower_case(input.get_path()).find(".gmt", input.get_path().rfind('/') + 1) != std::string::npos) return true;
  return input.get_separator() != ' ' && 2 * std::ranges::count_if(rows, has_description) > std::ssize(rows);
}

/// Such as "module_3" or "3".
bool is_module_name(std::string_view cell) {
  const std::string key = to_column_key(cell);
  return is_non_date_number(cell) ||
         is_in_token_list(strip_trailing_digits(key), "module cluster community component subnetwork");
}

}  // namespace

std::vector<Pathway> read_gene_sets(LoadContext& context, const Source& source) {
  const auto is_pathway_edge_header = [](const HeadRow& row) {
    // SET, SRC and DST are gene symbols, and a GMT line may contain all three.
    const auto source_column = row.find_column("source src from");
    return source_column && row[*source_column] != "SRC" && row.find_column(pathway_keys) &&
           row.find_column("target dest dst to");
  };
  Input input{context, source,
              [&](const HeadRow& row) { return is_pathway_edge_header(row) || is_membership_header(row); }};
  const bool is_edge_table = input.find_header(is_pathway_edge_header) ||
                             is_in_token_list(to_lower_case(input.get_head_rows().back()[3]), "directed undirected");
  auto sets = is_edge_table                             ? read_pathway_edges(input)
              : input.find_header(is_membership_header) ? read_membership_table(input)
                                                        : read_gmt(context, input);
  std::ranges::sort(sets, {}, &Pathway::name);
  return sets;
}

std::vector<Pathway> read_modules(LoadContext& context, const Source& source) {
  Input input{context, source, is_membership_header};
  if (input.find_header(is_membership_header)) return read_membership_table(input);
  if (is_gmt(input)) return read_gmt(context, input);
  SetCollector sets{input};
  input.preserve_single_cell_rows();
  while (input.read_next_row()) {
    const bool has_name = is_module_name(input[0]) && !is_number(input[1]);
    if (Pathway* set =
            sets.find_or_add_set(has_name ? std::string{input[0]} : std::to_string(input.get_line_counts().row_count)))
      sets.add_cells(*set, has_name ? 1 : 0);
  }
  return sets.release_sets("one module a line");
}

Relation read_pathway_network(LoadContext& context, const Source& source, std::span<const Pathway> pathways) {
  Input input{context, source, [](const HeadRow& row) { return row.find_column("pathway1 pathwaya").has_value(); }};
  const auto [a, b] = find_endpoint_columns(input);
  NameTable names;
  for (const Pathway& pathway : pathways) names.add(pathway.name);
  Relation links;
  Counter& unknown_counter = input.get_warning_counter("dropped: a name that is not among the pathways");
  while (input.read_next_row()) {
    input.require_columns(std::max(a, b) + 1);
    const auto first = names.find(normalize_plain_name(input[a]).name);
    const auto second = names.find(normalize_plain_name(input[b]).name);
    if (!first || !second) {
      unknown_counter.add(input[first ? b : a]);
    } else if (first == second) {
      input.get_counter("dropped: a pathway with itself").add();
    } else {
      links.emplace_back(std::minmax(*first, *second));
    }
    input.check_limit(links.size(), limits::max_edge_count, "edges");
  }
  input.finish("links between pathways");
  if (links.empty())
    input.reject_file("no row links two of the pathways; name them as the pathway file does, which has \"" +
                      sanitize_text(pathways.front().name) + "\"");
  sort_unique(links);
  return links;
}

}  // namespace driversweep::io
