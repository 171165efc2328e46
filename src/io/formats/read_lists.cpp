#include "io/formats/read_lists.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <ranges>
#include <set>

#include "io/formats/gene_cells.hpp"
#include "io/formats/score_columns.hpp"
#include "io/formats/unread_cells.hpp"

namespace driversweep::io {
namespace {

/// R and pandas write row numbers under an empty header cell, and R names a single column "x".
bool is_list_header(const HeadRow& row) {
  const std::string& key = row.keys[0];
  return row[0].empty() || row[0] == "x" || is_in_token_list(key, "id geneid driver drivers") ||
         row.find_column("name names") || key.ends_with("gene") || key.ends_with("genes") || key.ends_with("symbol");
}

/// MSigDB's lists start with the name of their set, such as HALLMARK_APOPTOSIS.
bool starts_with_set_name(std::span<const HeadRow> rows) {
  const std::string_view name = rows[0][0];
  return rows[0].cells.size() == 1 &&
         is_in_token_list(name.substr(0, name.find('_')), "HALLMARK KEGG REACTOME BIOCARTA PID WP GO GOBP GOCC GOMF") &&
         name.find('_') != std::string_view::npos;
}

/// Consumes the header, if present, and returns the index of the name column.
std::size_t find_name_column(Input& input, std::string_view keys, std::string_view column) {
  if (!column.empty()) {
    const std::string key = to_column_key(column);
    input.find_header([&](const HeadRow& row) { return row.find_column(key).has_value(); });
    return input.find_named_column(column);
  }
  if (input.find_header([&](const HeadRow& row) { return row.find_column(keys).has_value(); }))
    return *input.get_header().find_column(keys);
  input.skip_title();
  const auto rows = input.get_head_rows();
  if (rows.size() > 1 && (is_list_header(rows[0]) || starts_with_default_header(rows) || starts_with_set_name(rows))) {
    input.set_header(rows[0]);
    input.get_counter("row taken as the header").add();
  }
  const HeadRow& last_row = rows.back();
  const bool is_numbered =
      is_number(last_row[0]) && std::ranges::any_of(rows, [](auto& row) { return is_non_date_number(row[0]); });
  return is_numbered && !last_row[1].empty() && !is_number(last_row[1]) ? 1 : 0;
}

std::size_t find_score_column(Input& input, std::size_t gene_column, std::string_view column) {
  const auto rows = input.get_head_rows();
  if (!input.has_header() && rows.size() > 1) {
    const std::string_view column_name = rows[0][1 - gene_column];
    const bool has_row_names = rows[0].width == 1 && rows[1].width == 2 && !is_gene_symbol(rows[0][0]);
    if (has_row_names || (!is_number(column_name) && !is_missing(column_name))) input.set_header(rows[0]);
    input.allow_row_names();
  }
  if (!column.empty()) return input.find_named_column(column);
  if (const auto score_column = input.get_header().find_column("heat score")) return *score_column;
  const std::size_t width = std::max(input.get_header().cells.size(), rows.empty() ? 0 : rows.back().cells.size());
  if (width != 2)
    input.reject_row("the score column is ambiguous; give two columns, or name one in cohort.scores.column");
  return 1 - gene_column;
}

/// Scores without a known header may be p-values, whose order is the reverse. Frequencies and the like are neither
/// mostly large nor vanishingly small.
void reject_bare_p_values(const Input& input, std::span<const std::pair<GeneId, double>> scores) {
  constexpr std::size_t min_score_count = 20;
  constexpr double max_typical_frequency = 0.2;
  constexpr double min_frequency = 1e-6;
  const auto values = scores | std::views::values;
  if (scores.empty() || std::ranges::max(values) > 1) return;
  const auto large_count = std::ranges::count_if(values, [](double value) { return value > max_typical_frequency; });
  const bool is_constant = std::ranges::min(values) == std::ranges::max(values);
  if ((scores.size() >= min_score_count && 2 * large_count > std::ssize(scores) && !is_constant) ||
      std::ranges::any_of(values, [](double value) { return value > 0 && value < min_frequency; }))
    input.reject_file(
        "the values lie between 0 and 1 and may be p-values, where smaller is stronger; head their column p if they "
        "are, or score if larger is stronger");
}

/// `cell` is a list of names, separated by bars or commas.
void add_aliases(Aliases& aliases, std::string_view cell, Aliases::Kind kind, std::uint32_t symbol) {
  while (!cell.empty()) {
    const std::string_view token{cell.begin(), std::ranges::find_if(cell, [](char c) { return c == '|' || c == ','; })};
    cell.remove_prefix(std::min(token.size() + 1, cell.size()));
    if (const std::string_view name = trim_whitespace(token);
        !name.empty() && (kind != Aliases::Kind::id || !is_missing(name)))
      aliases.add_alias(to_upper_case(name), kind, symbol);
  }
}

/// Collects the distinct names of a list in input order.
class NameCollector {
 public:
  NameCollector(Input& input, NameDictionary& dictionary) : input_{input}, dictionary_{dictionary} {}

  void add_name(std::string_view text) {
    const auto name_index = input_.resolve_name(dictionary_, text);
    if (!name_index) return;
    if (*name_index >= is_listed_.size()) is_listed_.resize(2 * dictionary_.get_names().size());
    if (is_listed_[*name_index]) return duplicate_counter_.add();
    is_listed_[*name_index] = true;
    indices_.push_back(*name_index);
  }

  std::vector<std::uint32_t> take_indices() {
    const std::string& kind = dictionary_.get_kind();
    input_.finish(std::format("a list of {}s", kind));
    if (indices_.empty()) input_.reject_file(std::format("the list names no {}; give one a line", kind));
    return std::move(indices_);
  }

 private:
  Input& input_;
  NameDictionary& dictionary_;
  std::vector<std::uint32_t> indices_;
  std::vector<bool> is_listed_;
  Counter& duplicate_counter_ = input_.get_counter("{name|names} skipped: already listed");
};

bool is_single_line_list(const Input& input) {
  const auto rows = input.get_head_rows();
  return !input.has_header() && rows.size() == 1 && std::ranges::none_of(rows[0].cells, is_non_date_number);
}

/// Whether each line is a list of genes. An annotation table instead has tabs, or a small constant column count, and
/// repeated labels.
bool has_lines_of_genes(const Input& input) {
  constexpr std::size_t min_genes_per_line = 3;
  constexpr std::size_t max_table_width = 4;
  if (input.get_header().cells.size() > 1 || input.get_separator() == '\t') return false;
  std::set<std::size_t> widths;
  std::set<std::string_view> extra_names;
  std::size_t extra_cell_count = 0;
  for (const HeadRow& row : input.get_head_rows()) {
    const std::vector<std::string_view> names(row.cells.begin(), row.cells.end());
    if (!are_gene_symbols(names)) return false;
    widths.insert(names.size());
    extra_names.insert(names.begin() + 1, names.end());
    extra_cell_count += names.size() - 1;
  }
  return extra_cell_count > 0 && 10 * extra_names.size() >= 9 * extra_cell_count &&
         *widths.rbegin() >= (widths.size() > 1 ? min_genes_per_line : max_table_width + 1);
}

/// Reads the cell `first_column` of each row, and the following cells too if `reads_full_lines`.
std::vector<std::uint32_t> read_name_cells(Input& input, NameDictionary& dictionary, std::size_t first_column,
                                           bool reads_full_lines, const auto& split_cell) {
  NameCollector names{input, dictionary};
  UnreadCells unread_cells{input};
  input.preserve_single_cell_rows();
  while (input.read_next_row()) {
    const std::size_t end_column = reads_full_lines ? input.get_cells().get_trimmed_size() : first_column + 1;
    for (std::size_t column_index = first_column; column_index < end_column; ++column_index)
      for (const std::string_view name : split_cell(input[column_index])) names.add_name(name);
    if (input.get_header().cells.size() <= 1 && &dictionary == &input.get_context().genes)
      unread_cells.add_cells(end_column);
  }
  unread_cells.require_notes(
      "if they are genes, give one a line; if they are notes, add a header such as \"gene note\"");
  return names.take_indices();
}

}  // namespace

std::vector<std::uint32_t> read_names(Input& input, NameDictionary& dictionary, std::string_view keys,
                                      std::string_view column) {
  const std::size_t name_column = find_name_column(input, keys, column);
  const auto to_single_name = [](std::string_view cell) { return std::array{cell}; };
  return read_name_cells(input, dictionary, name_column, is_single_line_list(input), to_single_name);
}

std::vector<std::uint32_t> read_symbols(Input& input, NameDictionary& dictionary, std::string_view keys,
                                        std::string_view column) {
  const std::size_t gene_column = find_name_column(input, keys, column);
  const bool reads_full_lines = is_single_line_list(input) || (gene_column == 0 && has_lines_of_genes(input));
  // A cohort may name events "MYC_AMP", and a list of its events then keeps that name.
  const auto split_cell = [&](std::string_view cell) {
    auto names = split_symbols(cell);
    for (std::string_view& name : names)
      if (!dictionary.get_names().find(name)) strip_event_suffix(name);
    return names;
  };
  return read_name_cells(input, dictionary, gene_column, reads_full_lines, split_cell);
}

Genes read_gene_list(LoadContext& context, const Source& source, std::string_view column) {
  const auto is_list_row = [&](const HeadRow& row) {
    if (!column.empty()) return row.find_column(to_column_key(column)).has_value();
    return (row.find_column(columns::gene) && !row.find_column(columns::sample)) ||
           (row.cells.size() == 1 && is_well_known_gene(row[0]));
  };
  Input input{context, source, is_list_row, SpaceHandling::separate_if_on_most_lines};
  Genes genes;
  for (const std::uint32_t name_index : read_symbols(input, context.genes, columns::gene, column))
    genes.push_back(to_gene_id(name_index));
  return genes;
}

std::vector<std::pair<GeneId, double>> read_gene_scores(LoadContext& context, const Source& source,
                                                        std::string_view column) {
  constexpr double min_p_value = 1e-16;  // MutSig prints 0 below the precision of 1 - p.
  const auto is_score_name = [&](const std::string& name) {
    return column.empty() ? classify_score_column(name) != ScoreKind::unknown
                          : to_column_key(name) == to_column_key(column);
  };
  Input input{context, source, [&](const HeadRow& row) {
                return row.find_column(columns::gene) && std::ranges::any_of(row.cells, is_score_name);
              }};
  const std::size_t gene_column = find_name_column(input, columns::gene, {});
  const std::size_t score_column = find_score_column(input, gene_column, column);
  const std::string_view column_name = input.get_header()[score_column];
  const ScoreKind kind = classify_score_column(column_name);
  const bool has_p_values = kind == ScoreKind::p_value;
  if (kind == ScoreKind::cost)
    input.reject_row(
        std::format("in the column {}, smaller is stronger; give scores where larger is stronger, or p-values",
                    sanitize_text(column_name)));
  std::vector<std::pair<GeneId, double>> scores;
  Counter& missing_counter = input.get_counter("dropped: no score");
  while (input.read_next_row()) {
    input.require_columns(std::max(gene_column, score_column) + 1);
    const auto gene = input.resolve_gene(input[gene_column]);
    // MutSig prints "<1.00e-15" for a value below its precision.
    const std::string_view cell = input[score_column];
    const bool is_upper_bound = has_p_values && cell.starts_with('<') && is_number(cell.substr(1));
    const auto score = is_upper_bound ? parse_number(cell.substr(1), true) : input.get_number(score_column);
    if (score && (*score < 0 || (has_p_values && *score > 1)))
      input.reject_row(std::format("{} cannot be {}; give scores from 0 up, or p-values under the header p or q",
                                   *score, has_p_values ? "a p-value" : "heat"));
    if (gene && score)
      scores.emplace_back(*gene, std::abs(has_p_values ? std::log10(std::max(*score, min_p_value)) : *score));
    if (!score) missing_counter.add();
    input.check_limit(scores.size(), limits::max_name_count, "scores");
  }
  if (kind == ScoreKind::unknown) reject_bare_p_values(input, scores);
  input.finish(has_p_values ? "p-values, with -log10 as the score" : "gene scores");
  return scores;
}

Aliases read_aliases(LoadContext& context, const Source& source) {
  constexpr std::string_view previous_symbol_keys = "prevsymbol previoussymbols previoussymbol";
  constexpr std::string_view alias_keys = "aliassymbol aliassymbols synonyms";
  static constexpr std::array<std::string_view, 4> id_keys{"entrezid ncbigeneid entrezgeneid", "ensemblgeneid",
                                                           "uniprotids uniprotid", "hgncid"};
  const auto is_header = [&](const HeadRow& row) {
    return row.find_column(columns::gene) &&
           (row.find_column(previous_symbol_keys) || row.find_column(alias_keys) ||
            std::ranges::any_of(id_keys, [&](auto keys) { return row.find_column(keys).has_value(); }));
  };
  Input input{context, source, is_header};
  if (!input.find_header(is_header))
    input.reject_file("there are no columns symbol, prev_symbol and alias_symbol; give HGNC's hgnc_complete_set.txt");
  const HeadRow& header = input.get_header();
  const std::size_t symbol_column = *header.find_column(columns::gene);
  const std::size_t previous_symbol_column = header.find_column(previous_symbol_keys).value_or(Cells::all_columns);
  const std::size_t alias_column = header.find_column(alias_keys).value_or(Cells::all_columns);
  const auto status_column = header.find_column("status");

  const std::size_t location_column = header.find_column("location chromosome").value_or(Cells::all_columns);
  const Aliases no_aliases;
  Aliases aliases;
  const auto id_columns =
      id_keys |
      std::views::transform([&](auto keys) { return header.find_column(keys).value_or(Cells::all_columns); }) |
      std::ranges::to<std::vector>();
  while (input.read_next_row()) {
    if (status_column && to_column_key(input[*status_column]).ends_with("withdrawn")) {
      input.get_counter("dropped: withdrawn").add();
      continue;
    }
    const NormalizedName symbol = normalize_gene_name(input[symbol_column], no_aliases);
    if (symbol.status >= NameStatus::unnamed || !is_plain_text(symbol.name)) continue;
    const std::uint32_t number = aliases.add_symbol(symbol.name, parse_chromosome(input[location_column]));
    add_aliases(aliases, input[previous_symbol_column], Aliases::Kind::previous_symbol, number);
    add_aliases(aliases, input[alias_column], Aliases::Kind::alias, number);
    for (const std::size_t column : id_columns) add_aliases(aliases, input[column], Aliases::Kind::id, number);
    input.check_limit(aliases.size(), limits::max_name_count, "symbols");
  }
  input.get_counter("{old name or alias is|old names and aliases are} not used: several genes claim each")
      .add(aliases.count_ambiguous_names());
  input.finish("HGNC symbols");
  return aliases;
}

}  // namespace driversweep::io
