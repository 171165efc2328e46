#include <algorithm>
#include <array>
#include <cmath>

#include "io/formats/networks/read_network.hpp"

namespace driversweep::io {
namespace {

bool starts_with_digit(std::string_view cell) { return !cell.empty() && is_digit(cell.front()); }

bool is_human(std::string_view taxon) { return parse_number(taxon) == 9606; }

/// Column indices; the defaults are those of PSI-MITAB 2.5 to 2.8. Each array has one element per interactor.
struct MitabColumns {
  std::array<std::size_t, 2> other_ids{2, 3};
  std::array<std::size_t, 2> aliases{4, 5};
  std::array<std::size_t, 2> species{9, 10};
  std::size_t confidence = 14;
  std::size_t negative = 35;
  std::size_t detection_method = 6;
  std::size_t interaction_type = 11;
};

bool is_taxon(std::string_view cell) { return cell.starts_with("taxid:"); }

bool has_taxon_in_standard_column(const HeadRow& row) { return is_taxon(row[MitabColumns{}.species[0]]); }

/// Whether the species, the gene names and the score, where `row` has them, are in the standard's columns.
bool has_standard_order(const HeadRow& row) {
  const MitabColumns columns;
  const auto is_marker_within = [&](std::string_view marker, std::size_t first_column, std::size_t last_column,
                                    std::size_t end_column) {
    for (std::size_t column_index = 0; column_index < end_column; ++column_index)
      if ((column_index < first_column || column_index > last_column) &&
          row[column_index].find(marker) != std::string_view::npos)
        return false;
    return true;
  };
  // Later columns name the host's species, and the genes of cross-references.
  const std::size_t basic_column_count = columns.confidence + 1;
  return is_marker_within("taxid:", columns.species[0], columns.species[1], basic_column_count) &&
         is_marker_within("(gene name)", 0, columns.aliases[1], basic_column_count) &&
         is_marker_within("intact-miscore:", columns.confidence, columns.confidence, row.cells.size());
}

MitabColumns find_mitab_columns(const Input& input) {
  const HeadRow& header = input.get_header();
  if (header.find_column("taxidinteractora")) {
    const auto find_column = [&](const std::string& key) {
      return header.find_column(key).value_or(Cells::all_columns);
    };
    const auto find_column_pair = [&](const std::string& stem) {
      return std::array{find_column(stem + 'a'), find_column(stem + 'b')};
    };
    return {find_column_pair("altidsinteractor"),
            find_column_pair("aliasesinteractor"),
            find_column_pair("taxidinteractor"),
            find_column("confidencevalues confidencescore confidence"),
            find_column("negative"),
            find_column("interactiondetectionmethods interactiondetectionmethod"),
            find_column("interactiontypes interactiontype")};
  }
  if (std::ranges::none_of(input.get_head_rows(), has_taxon_in_standard_column) ||
      !std::ranges::all_of(input.get_head_rows(), has_standard_order))
    input.reject_file("the columns are not in PSI-MITAB's order; restore it, or keep the header line that names them");
  return {};
}

/// `cell` has entries `database:value(note)` separated by '|'. Returns the value of the first entry with `prefix` and
/// `suffix`.
std::optional<std::string_view> find_mitab_value(std::string_view cell, std::string_view prefix,
                                                 std::string_view suffix) {
  for (std::string_view entry : split_tokens(cell, "|")) {
    if (!entry.starts_with(prefix) || !entry.ends_with(suffix)) continue;
    entry.remove_prefix(entry.find(':') + 1);
    if (entry.starts_with('"')) return entry.substr(1, entry.find('"', 1) - 1);
    return entry.substr(0, entry.find('('));
  }
  return std::nullopt;
}

/// Recognizes the gene symbol markers of IntAct, InnateDB and BioGRID.
std::optional<std::string_view> find_mitab_symbol(const Input& input, const MitabColumns& columns,
                                                  std::size_t interactor_index) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 2> markers{
      {{"", "(gene name)"}, {"hgnc:", "(display_short)"}}};
  for (const auto& [prefix, suffix] : markers)
    for (const std::size_t column : {columns.aliases.at(interactor_index), columns.other_ids.at(interactor_index)})
      if (const auto symbol = find_mitab_value(input[column], prefix, suffix)) return symbol;
  const auto symbol = find_mitab_value(input[columns.other_ids.at(interactor_index)], "entrez gene/locuslink:", "");
  return symbol && !is_number(*symbol) ? symbol : std::nullopt;
}

/// MI:0254 is the method "genetic interference". BioGRID's newer genetic types end in "(sensu BioGRID)".
bool is_genetic_interaction(const Input& input, const MitabColumns& columns) {
  const std::string type = to_lower_case(input[columns.interaction_type]);
  return input[columns.detection_method].contains("MI:0254") || type.contains("genetic") ||
         type.contains("sensu biogrid") || type.contains("mi:0208");
}

}  // namespace

bool read_hippie(Input& input, EdgeSink& edges) {
  // The columns are two pairs of a UniProt name and an Entrez id, the confidence, and the evidence.
  const auto is_hippie_row = [](const HeadRow& row) {
    return starts_with_digit(row[1]) && starts_with_digit(row[3]) && is_number(row[4]) &&
           (row[0].contains("_HUMAN") || row[5].starts_with("experiments:"));
  };
  if (2 * std::ranges::count_if(input.get_head_rows(), is_hippie_row) <= std::ssize(input.get_head_rows()))
    return false;
  input.skip_title();
  const auto has_valid_id = [&](std::size_t column) {
    constexpr std::size_t group_length = 4;  // A separator and three digits.
    const std::string_view id = input[column];
    const std::size_t digit_count = std::min(id.find_first_not_of("0123456789"), id.size());
    const bool is_grouped =
        digit_count < std::min(id.size(), group_length) && (id.size() - digit_count) % group_length == 0;
    return is_missing(id) ||
           (digit_count > 0 && !is_grouped && id.find_first_not_of("0123456789,.") == std::string_view::npos);
  };
  while (input.read_next_row()) {
    input.require_columns(5);
    if (!has_valid_id(1) || !has_valid_id(3))
      input.reject_row(
          "HIPPIE's columns 2 and 4 must be Entrez ids, without thousands separators; give the file as downloaded");
    edges.add_edge(input[1], input[3], input.get_number(4));
  }
  input.finish("HIPPIE interactions");
  return true;
}

bool read_biogrid(Input& input, EdgeSink& edges) {
  if (!input.find_header([](const HeadRow& row) { return row.find_column("officialsymbolinteractora").has_value(); }))
    return false;
  const auto get_column = [&](std::string_view name, std::string_view legacy_key = "") {
    const auto legacy_column = input.get_header().find_column(legacy_key);
    return legacy_column ? *legacy_column : input.find_named_column(name);
  };
  const std::size_t a = get_column("Official Symbol Interactor A");
  const std::size_t b = get_column("Official Symbol Interactor B");
  const std::size_t type_column = get_column("Experimental System Type");
  const std::size_t species_a = get_column("Organism ID Interactor A", "organisminteractora");
  const std::size_t species_b = get_column("Organism ID Interactor B", "organisminteractorb");
  const std::size_t width = std::max({a, b, type_column, species_a, species_b}) + 1;
  Counter& non_human_counter = input.get_counter("dropped: not two human genes");
  Counter& genetic_counter = input.get_counter("dropped: not physical");
  while (input.read_next_row()) {
    input.require_columns(width);
    if (!is_human(input[species_a]) || !is_human(input[species_b])) {
      non_human_counter.add();
    } else if (!equals_ignore_case(input[type_column], "physical")) {
      genetic_counter.add();
    } else {
      edges.add_edge(input[a], input[b]);
    }
  }
  input.finish("BioGRID interactions");
  return true;
}

bool read_mitab(Input& input, EdgeSink& edges) {
  const auto has_taxa = [](const HeadRow& row) {
    return has_taxon_in_standard_column(row) || std::ranges::count_if(row.cells, is_taxon) >= 2;
  };
  if (std::ranges::none_of(input.get_head_rows(), has_taxa)) return false;
  input.find_header(
      [](const HeadRow& row) { return row.find_column("idsinteractora idinteractora taxidinteractora").has_value(); });
  if (!input.has_header()) input.skip_title();
  const MitabColumns columns = find_mitab_columns(input);
  const std::size_t width = columns.confidence == Cells::all_columns ? 0 : columns.confidence + 1;
  Counter& non_human_counter = input.get_counter("dropped: not two human genes");
  Counter& unnamed_counter = input.get_counter("dropped: an interactor with no gene name");
  Counter& negative_counter = input.get_counter("dropped: shown not to interact");
  const auto get_taxon = [&](std::size_t interactor_index) {
    return find_mitab_value(input[columns.species.at(interactor_index)], "taxid:", "").value_or("");
  };
  while (input.read_next_row()) {
    input.require_columns(width);
    const auto a = find_mitab_symbol(input, columns, 0);
    const auto b = find_mitab_symbol(input, columns, 1);
    if (!is_human(get_taxon(0)) || !is_human(get_taxon(1))) {
      non_human_counter.add();
    } else if (!a || !b) {
      unnamed_counter.add();
    } else if (is_genetic_interaction(input, columns)) {
      input.get_counter("dropped: not physical").add();
    } else if (equals_ignore_case(input[columns.negative], "true")) {
      negative_counter.add();
    } else {
      const double score =
          parse_number(find_mitab_value(input[columns.confidence], "intact-miscore:", "").value_or(""));
      edges.add_edge(*a, *b, std::isfinite(score) ? std::optional{score} : std::nullopt);
    }
  }
  input.finish("PSI-MITAB");
  return true;
}

}  // namespace driversweep::io
