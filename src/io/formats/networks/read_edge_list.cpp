#include <algorithm>
#include <format>
#include <set>

#include "io/formats/gene_cells.hpp"
#include "io/formats/networks/read_network.hpp"
#include "io/formats/score_columns.hpp"
#include "io/formats/unread_cells.hpp"

namespace driversweep::io {
namespace {

using EndpointColumns = std::pair<std::size_t, std::size_t>;

constexpr std::string_view isolated_gene_item = "{line names|lines name} one gene and no edge";

/// Matches column pairs such as gene1 and gene2, "Protein A" and "Protein B", or source and target. Symbols take
/// precedence over other ids.
std::optional<EndpointColumns> find_named_endpoint_columns(const HeadRow& row) {
  constexpr std::string_view stems =
      "genesymbol symbol genename preferredname gene node protein interactor participant pathway name partner v";
  constexpr std::string_view pairs =
      "sourcegenesymbol/targetgenesymbol source/target from/to bait/prey src/dst regulator/target tf/target";
  const auto find_column_pair = [&](std::string_view a, std::string_view b) {
    const auto first = row.find_column(a);
    const auto second = row.find_column(b);
    return first && second ? std::optional{EndpointColumns{*first, *second}} : std::nullopt;
  };
  for (const std::string_view stem : split_tokens(stems)) {
    const std::string name{stem};
    if (const auto endpoints = find_column_pair(name + "1", name + "2")) return endpoints;
    if (const auto endpoints = find_column_pair(name + "a", name + "b")) return endpoints;
  }
  for (const std::string_view pair : split_tokens(pairs))
    if (const auto endpoints = find_column_pair(pair.substr(0, pair.find('/')), pair.substr(pair.find('/') + 1)))
      return endpoints;
  return std::nullopt;
}

/// SRC and DST are gene symbols, not header keys; so is GENE1 in a synthetic network that also has GENE3.
bool is_edge_list_header(const HeadRow& row, std::span<const HeadRow> rows) {
  const auto endpoints = find_named_endpoint_columns(row);
  if (!endpoints || is_in_token_list(row[endpoints->first], "SRC Src")) return false;
  const std::string_view stem = row[endpoints->first].substr(0, row[endpoints->first].size() - 1);
  return std::ranges::none_of(rows, [&](const HeadRow& other_row) {
    const std::string_view name = other_row[endpoints->first];
    if (other_row.keys == row.keys || !name.starts_with(stem)) return false;
    return name.size() == stem.size() + 1 || is_number(name.substr(stem.size()));
  });
}

bool is_numeric_column(std::span<const HeadRow> rows, std::size_t column,
                       bool (*is_numeric)(std::string_view) = is_non_date_number) {
  return 2 * std::ranges::count_if(rows, [&](const HeadRow& row) { return is_numeric(row[column]); }) >
         std::ssize(rows);
}

/// Detects a header without known keys: `first_row` has text above a numeric column, or is the only row with a gene
/// keyword.
bool is_unrecognized_edge_header(const HeadRow& first_row, std::span<const HeadRow> other_rows) {
  for (std::size_t column = 0; column < std::min<std::size_t>(first_row.keys.size(), 3); ++column) {
    const std::string& key = first_row.keys[column];
    if (!key.empty() && key.front() >= 'a' && !is_missing(first_row[column]) && is_numeric_column(other_rows, column))
      return true;
  }
  // Short keys such as a/b are a header if no edge uses them and all other names contain an uppercase letter.
  const auto resembles_first_row = [&](const HeadRow& row) {
    const auto has_uppercase = [&](std::size_t column_index) {
      return row[column_index] != to_lower_case(row[column_index]);
    };
    return !has_uppercase(0) || !has_uppercase(1) || first_row.find_column(row.keys[0]) ||
           first_row.find_column(to_column_key(row[1]));
  };
  if (is_in_token_list(std::string{first_row[0]}.append("/").append(first_row[1]),
                       "a/b u/v x/y 0/1 left/right head/tail first/second"))
    return std::ranges::none_of(other_rows, resembles_first_row);
  const auto has_gene_keyword = [](const HeadRow& row) {
    const auto is_in_row = [&](std::string_view keyword) { return row.keys[0].find(keyword) != std::string::npos; };
    return std::ranges::any_of(split_tokens("gene protein symbol node interactor source"), is_in_row);
  };
  return has_gene_keyword(first_row) && std::ranges::none_of(other_rows, has_gene_keyword);
}

/// STRING scores range up to 1,000 in its downloads, and up to 1 in its web exports.
bool is_per_mille(const Input& input, std::size_t column) {
  const bool is_combined_score = to_column_key(input.get_header()[column]) == "combinedscore";
  return std::ranges::any_of(input.get_head_rows(), [&](const HeadRow& row) {
    return parse_number(row[column]) > 1 && (is_combined_score || row[0].starts_with("9606.ENSP"));
  });
}

std::optional<std::size_t> find_confidence_column(const Input& input, EndpointColumns endpoints) {
  const auto named_confidence_column = input.get_header().find_column(confidence_keys);
  if (named_confidence_column) return named_confidence_column;
  const auto rows = input.get_head_rows();
  // STRING's detailed links end in the combined score.
  if (!input.has_header() && rows.back()[0].starts_with("9606.ENSP") && rows.back().cells.size() > 2)
    return rows.back().cells.size() - 1;
  const bool is_third_column_unused =
      std::max(endpoints.first, endpoints.second) < 2 && input.get_header().cells.size() <= 3;
  const bool has_numbers = std::ranges::any_of(rows, [](const HeadRow& row) { return is_non_date_number(row[2]); });
  return is_third_column_unused && has_numbers ? std::optional<std::size_t>{2} : std::nullopt;
}

/// SIF's second column is the interaction type: "pp", "in-complex-with", "activates".
bool has_sif_relation(const HeadRow& row) {
  const std::string_view relation = row[1];
  const auto has_character_in_range = [](std::string_view text, char min_character, char max_character) {
    return std::ranges::any_of(text, [&](char c) { return c >= min_character && c <= max_character; });
  };
  static const auto stems = split_tokens("interact bind complex activat inhibit regulat control phosphorylat cataly");
  const auto is_in_relation = [&](std::string_view stem) { return row.keys[1].find(stem) != std::string::npos; };
  if (is_in_token_list(row.keys[1], "pp pd ppi") || is_in_token_list(relation, "-> --> -| --| <-> --") ||
      std::ranges::any_of(stems, is_in_relation))
    return true;
  const bool is_lower_case = has_character_in_range(relation, 'a', 'z') &&
                             !has_character_in_range(relation, 'A', 'Z') && !has_character_in_range(relation, '0', '9');
  return is_lower_case && has_character_in_range(row[0], 'A', 'Z') && has_character_in_range(row[2], 'A', 'Z');
}

/// "TP53: MDM2 ATM", or "MDM2,ATM" as the second of two cells.
bool has_neighbour_delimiter(const HeadRow& row) {
  const bool has_colon = row[0].ends_with(':') || row[0].find(": ") != std::string_view::npos;
  const bool has_commas = row.cells.size() == 2 && row[1].find(',') != std::string_view::npos;
  return (has_colon || has_commas) && are_gene_symbols(extract_row_names(row));
}

/// An edge list with annotation columns has few distinct row lengths, and its annotations are not nodes of other rows.
bool is_adjacency_list(std::span<const HeadRow> rows) {
  constexpr std::size_t min_distinct_lengths = 4;
  if (!rows.empty() && 2 * std::ranges::count_if(rows, has_neighbour_delimiter) >= std::ssize(rows)) return true;
  std::set<std::size_t> lengths;
  bool are_extra_cells_nodes = true;
  for (const HeadRow& row : rows) {
    const std::vector<std::string_view> names(row.cells.begin(), row.cells.end());
    const bool is_numbered =
        std::ranges::all_of(names, [](std::string_view name) { return strip_trailing_digits(name).empty(); });
    if (!is_numbered && !are_gene_symbols(names)) return false;
    lengths.insert(names.size());
    for (std::size_t column_index = 2; column_index < names.size(); ++column_index) {
      const auto starts_with_name = [&](const HeadRow& other_row) { return other_row[0] == names[column_index]; };
      are_extra_cells_nodes = are_extra_cells_nodes && !is_numbered && names[column_index] != names[0] &&
                              names[column_index] != names[1] && std::ranges::any_of(rows, starts_with_name);
    }
  }
  return lengths.size() >= min_distinct_lengths ||
         (lengths.size() > 1 && *lengths.rbegin() > 2 && are_extra_cells_nodes);
}

/// Pathway Commons describes the participants below its edges.
bool is_participant_header(const Input& input) { return input[0] == "PARTICIPANT" && input[1] == "PARTICIPANT_TYPE"; }

/// Each line is a gene followed by its neighbours.
void read_adjacency_list(Input& input, EdgeSink& edges) {
  Counter& isolated_counter = input.get_counter(isolated_gene_item);
  while (input.read_next_row()) {
    const HeadRow row = input.get_full_row();
    const auto names = extract_row_names(row);
    if (names.size() == 1) isolated_counter.add();
    for (std::size_t column_index = 1; column_index < names.size(); ++column_index)
      edges.add_edge(names[0], names[column_index]);
  }
  input.finish("an adjacency list");
}

/// Whether a smaller value in `column` is stronger, as with a cost or a p-value. Such a column is never a confidence.
bool is_reversed_column(const Input& input, std::size_t column, const EdgeSink& edges) {
  const std::string_view name = input.get_header()[column];
  const ScoreKind kind = classify_score_column(name);
  if (kind != ScoreKind::cost && kind != ScoreKind::p_value) return false;
  if (edges.has_threshold())
    input.reject_row(
        std::format("in the column {}, smaller is stronger, so min_confidence would keep the weakest edges; filter the "
                    "file, or add a column headed confidence",
                    sanitize_text(name)));
  return true;
}

/// Rejects another table whose first two columns would be taken for genes.
void reject_other_endpoints(const Input& input) {
  for (const HeadRow& row : input.get_head_rows())
    for (const std::string_view cell : {row[0], row[1]})
      if (is_barcode(cell) || (cell.starts_with("chr") && parse_chromosome(cell) != 0) ||
          (!may_be_list(row[0]) && is_number(cell) && cell.contains('.') && !cell.ends_with(".0")))
        reject_network_format(input,
                              std::format("\"{}\" on line {} is not a gene, and no header names two columns of genes",
                                          sanitize_text(cell), row.line));
  if (input.get_header().find_column(columns::sample) ||
      std::ranges::any_of(input.get_head_rows(), [](const HeadRow& row) {
        return row.find_column("tumorsamplebarcode variantclassification").has_value();
      }))
    reject_network_format(input, "the table has samples, and no header names two columns of genes");
}

void read_edge_pairs(Input& input, EndpointColumns endpoints, EdgeSink& edges, std::string_view format) {
  const auto [a, b] = endpoints;
  const std::size_t confidence_column = find_confidence_column(input, endpoints).value_or(Cells::all_columns);
  const bool has_confidence =
      confidence_column != Cells::all_columns && !is_reversed_column(input, confidence_column, edges);
  const bool has_per_mille_scores = has_confidence && is_per_mille(input, confidence_column);
  if (!has_confidence &&
      std::ranges::none_of(input.get_head_rows(), [](const HeadRow& row) { return is_gene_symbol(row[0]); }))
    input.reject_row_names();
  const bool may_have_notes = input.get_header().cells.size() <= 2 && !has_confidence;
  UnreadCells unread_cells{input};
  while (input.read_next_row()) {
    if (is_participant_header(input)) break;
    const std::size_t width = input.get_cells().size();
    if (width == 1 || (width == 2 && has_confidence && ends_in_number(input[1]))) input.resplit_row();
    input.require_columns(std::max(a, b) + 1);
    if (may_have_notes && input.get_cells().size() > 2) unread_cells.add_cells(2);
    auto confidence = has_confidence ? input.get_number(confidence_column) : std::nullopt;
    if (confidence && has_per_mille_scores) *confidence /= 1000;
    edges.add_edge(input[a], input[b], confidence);
  }
  unread_cells.require_notes(
      "if they are partners, write each line like \"TP53: MDM2, ATM\"; if they are notes, add a header such as "
      "\"gene1 gene2 note\"");
  const std::string_view column_name = has_confidence ? input.get_header()[confidence_column] : "";
  input.finish(std::format("{}{}", has_per_mille_scores ? "STRING links" : format,
                           column_name.empty() ? "" : ", with a confidence"),
               false, {column_name});
}

}  // namespace

bool has_endpoint_columns(const HeadRow& row) { return find_named_endpoint_columns(row).has_value(); }

EndpointColumns find_endpoint_columns(Input& input) {
  if (input.find_header([&](const HeadRow& row) { return is_edge_list_header(row, input.get_head_rows()); }))
    return *find_named_endpoint_columns(input.get_header());
  input.skip_title();
  const auto rows = input.get_head_rows();
  if (rows.size() < 2) return {0, 1};
  // R and pandas write row numbers under an empty header cell.
  const bool is_numbered = rows[0][0].empty() && rows[0].cells.size() > 2 && is_numeric_column(rows.subspan(1), 0);
  if (is_numbered || is_unrecognized_edge_header(rows[0], rows.subspan(1))) {
    input.set_header(rows[0]);
    input.get_counter("row taken as the header").add(rows[0][is_numbered ? 1 : 0]);
  }
  return is_numbered ? EndpointColumns{1, 2} : EndpointColumns{0, 1};
}

bool read_sif(Input& input, EdgeSink& edges) {
  const auto rows = input.get_head_rows();
  // A relation may itself be called "interaction", but then on every line.
  const auto is_sif_header = [&](const HeadRow& row) {
    const auto has_same_relation = [&](const HeadRow& other_row) {
      return other_row[1] == row[1] && other_row.cells != row.cells;
    };
    return row.cells.size() == 3 && std::ranges::none_of(rows, has_same_relation) &&
           is_in_token_list(row.keys[1], "relation relationship interaction interactiontype type") &&
           (!is_gene_symbol(row[2]) || is_in_token_list(row.keys[2], "target partner"));
  };
  const bool has_header = input.find_header(is_sif_header);
  if (!has_header && std::ranges::any_of(rows, [&](const HeadRow& row) { return is_edge_list_header(row, rows); }))
    return false;
  const auto pair_count = std::ranges::count_if(rows, [](const HeadRow& row) { return row.cells.size() > 1; });
  const auto relation_count =
      std::ranges::count_if(rows, [](auto& row) { return row.cells.size() > 2 && has_sif_relation(row); });
  const bool has_triples =
      std::ranges::any_of(rows, [](auto& row) { return row.cells.size() > 2 && !is_number(row[2]); });
  const bool has_sif_extension = has_triples && to_lower_case(input.get_path()).ends_with(".sif");
  if (!has_header && !has_sif_extension && pair_count > 0 && 2 * relation_count <= pair_count) return false;

  if (!has_header) input.skip_title();
  Counter& isolated_counter = input.get_counter(isolated_gene_item);
  while (input.read_next_row()) {
    if (is_participant_header(input)) break;
    if (input.get_cells().size() == 1 && split_tokens(input[0]).size() > 2) input.resplit_row();
    const std::size_t width = input.get_cells().get_trimmed_size();
    if (width == 1) isolated_counter.add();
    if (width == 2)
      input.reject_row("the SIF line has a relation but no partner; give a gene, a relation, then its partners");
    if (width == 4 && is_non_date_number(input[3]) && !is_number(input[2]))
      edges.add_edge(input[0], input[2], input.get_number(3));
    else
      for (std::size_t column_index = 2; column_index < width; ++column_index)
        edges.add_edge(input[0], input[column_index]);
  }
  input.finish("SIF");
  return true;
}

void read_edge_list(Input& input, EdgeSink& edges, std::string_view format) {
  const auto [a, b] = find_endpoint_columns(input);
  const auto rows = input.get_head_rows();
  if (input.get_header().find_column("suid") && !has_endpoint_columns(input.get_header()))
    reject_network_format(input, "the Cytoscape table has no edge names like \"EGFR (pp) GRB2\"");
  const bool is_third_column_unnamed = a == 0 && b == 1 && input.get_header().cells.size() <= 2;
  if (is_third_column_unnamed && is_adjacency_list(rows)) return read_adjacency_list(input, edges);
  const auto is_only_numeric_column = [&](std::size_t column, std::size_t other_column) {
    return is_numeric_column(rows, column) && !is_numeric_column(rows, other_column, is_number);
  };
  if (is_only_numeric_column(a, b) || is_only_numeric_column(b, a))
    input.reject_file(
        "one of the two columns of genes holds numbers; give an edge on each line: two genes, then any confidence, "
        "or a matrix of numbers with the same genes in its header and its first column");
  if (!find_named_endpoint_columns(input.get_header())) reject_other_endpoints(input);
  read_edge_pairs(input, {a, b}, edges, format);
}

}  // namespace driversweep::io
