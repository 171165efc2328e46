#include "io/formats/read_rnas.hpp"

#include <algorithm>
#include <format>

#include "core/plural.hpp"
#include "io/formats/read_lists.hpp"
#include "io/formats/read_matrix.hpp"

namespace driversweep::io {
namespace {

constexpr std::string_view mirna_keys = "mirna mirnaid mirnaname maturemirnaid microrna mir";
constexpr std::string_view lncrna_keys = "lncrna lncrnaid lncrnaname ncrna";
constexpr std::string_view target_keys = "targetgene target targetsymbol mrna gene genesymbol genename symbol";

/// The names on one side of a relation. Active names, such as the user's list, have indices below `active_count`.
struct RelationDomain {
  NameDictionary& names;
  std::string_view keys;
  std::optional<std::size_t> active_count{};  ///< nullopt if every name is active.

  /// Returns nullopt for an inactive name, and increments `inactive_counter`.
  std::optional<std::uint32_t> find_active_index(Input& input, std::string_view name, Counter& inactive_counter) const {
    const auto name_index = input.resolve_name(names, name);
    if (!name_index || !active_count || *name_index < *active_count) return name_index;
    inactive_counter.add();
    return std::nullopt;
  }
};

void read_rna_list(LoadContext& context, const Source& source, RelationDomain& domain, const auto& read_entries) {
  if (source.path.empty()) return;
  Input input{context, source, [&](const HeadRow& row) { return row.find_column(domain.keys).has_value(); },
              SpaceHandling::are_text};
  domain.active_count =
      read_entries(input, domain.names, std::format("{} {} {}", domain.keys, columns::rna, columns::gene), "").size();
}

/// Records in the audit how many active RNAs occur in `rows`. Throws InputError if `rows` is empty.
void audit_rna_matches(LoadContext& context, const Source& source, const RelationDomain& domain, const auto& rows,
                       const auto& get_rna_index) {
  const NameTable& names = domain.names.get_names();
  const std::string& kind = domain.names.get_kind();
  std::vector<bool> is_matched(domain.active_count.value_or(names.size()));
  if (rows.empty())
    throw InputError{
        source.path, 0,
        is_matched.empty()
            ? std::format("no list or relation names a {}; give one, or omit this file", kind)
            : std::format("no row matches the RNAs in use, such as {}; use the same RNA names in both files",
                          names[0])};
  for (const auto& row : rows) is_matched[get_rna_index(row)] = true;
  context.audit
      .get_counter(source.get_label(), std::format("of {} {} matched", format_with_commas(is_matched.size()),
                                                   pluralize_noun(kind, is_matched.size())))
      .add(static_cast<std::size_t>(std::count(is_matched.begin(), is_matched.end(), true)));
}

/// Returns the source and target column indices: by header key, or else the first two columns.
std::pair<std::size_t, std::size_t> find_relation_columns(Input& input, const RelationDomain& source_domain,
                                                          const RelationDomain& target_domain) {
  if (!input.find_header([&](const HeadRow& row) {
        return row.find_column(source_domain.keys) || row.find_column(target_domain.keys);
      }))
    input.skip_title();
  const auto second = input.get_header().find_column(target_domain.keys);
  const std::size_t first = input.get_header().find_column(source_domain.keys).value_or(second == 0U ? 1 : 0);
  return {first, second.value_or(first == 1 ? 0 : 1)};
}

Relation read_relation(LoadContext& context, const Source& source, const RelationDomain& source_domain,
                       const RelationDomain& target_domain) {
  if (source.path.empty()) return {};
  Input input{context, source, [&](const HeadRow& row) {
                return row.find_column(source_domain.keys) && row.find_column(target_domain.keys);
              }};
  const auto [source_column, target_column] = find_relation_columns(input, source_domain, target_domain);
  const std::size_t width = std::max(source_column, target_column) + 1;
  Relation pairs;
  Counter& unlisted_counter = input.get_counter("dropped: an RNA that is not listed");
  while (input.read_next_row()) {
    input.require_columns(width);
    const auto first = source_domain.find_active_index(input, input[source_column], unlisted_counter);
    const auto second =
        first ? target_domain.find_active_index(input, input[target_column], unlisted_counter) : std::nullopt;
    if (second) pairs.emplace_back(*first, *second);
    input.check_limit(pairs.size(), limits::max_edge_count, "pairs");
  }
  input.finish(std::format("{}-{} pairs", source_domain.names.get_kind(), target_domain.names.get_kind()));
  audit_rna_matches(context, source, source_domain, pairs, [](const auto& pair) { return pair.first; });
  return pairs;
}

/// Stores the sorted active names and their attributes in `rnas`, and returns the sorted index of each name.
std::vector<std::uint32_t> finalize_rnas(LoadContext& context, RelationDomain& domain, const std::string& key,
                                         std::span<const std::string> attribute_files, Rnas& rnas) {
  const NameTable& names = domain.names.get_names();
  domain.active_count = domain.active_count.value_or(names.size());
  std::vector<std::uint32_t> sorted_indices(*domain.active_count);
  for (const std::uint32_t name_index : names.get_sorted_numbers()) {
    if (name_index >= sorted_indices.size()) continue;
    sorted_indices[name_index] = static_cast<std::uint32_t>(rnas.names.size());
    rnas.names.push_back(names[name_index]);
  }
  for (auto& pair : rnas.genes) pair.first = sorted_indices[pair.first];
  for (const Source& source : make_sources(key, attribute_files)) {
    Counter& inactive_counter = context.audit.get_counter(source.get_label(), "dropped: an RNA that is not in use");
    Matrix matrix = read_matrix(context, source, [&](Input& input, std::string_view name) {
      return domain.find_active_index(input, name, inactive_counter);
    });
    audit_rna_matches(context, source, domain, matrix.rows, std::identity{});
    reindex_rows(matrix, sorted_indices);
    rnas.attributes.push_back(std::move(matrix));
  }
  return sorted_indices;
}

}  // namespace

void read_rnas(LoadContext& context, const PathwayFiles& files, PathwayInputs& inputs) {
  NameDictionary mirna_names{"miRNA", normalize_mirna_name};
  NameDictionary lncrna_names{"lncRNA",
                              [&](std::string_view text) { return normalize_gene_name(text, context.aliases); }};
  RelationDomain mirnas{mirna_names, mirna_keys};
  RelationDomain lncrnas{lncrna_names, lncrna_keys};
  const RelationDomain genes{context.genes, target_keys};
  read_rna_list(context, {files.section + ".mirnas", files.mirnas}, mirnas, read_names);
  read_rna_list(context, {files.section + ".lncrnas", files.lncrnas}, lncrnas, read_symbols);
  inputs.mirnas.genes = read_relation(context, {files.section + ".mirna_gene", files.mirna_gene}, mirnas, genes);
  inputs.lncrnas.genes = read_relation(context, {files.section + ".lncrna_gene", files.lncrna_gene}, lncrnas, genes);
  inputs.mirna_lncrna = read_relation(context, {files.section + ".mirna_lncrna", files.mirna_lncrna}, mirnas, lncrnas);

  const auto mirna_indices =
      finalize_rnas(context, mirnas, files.section + ".mirna_attributes", files.mirna_attributes, inputs.mirnas);
  const auto lncrna_indices =
      finalize_rnas(context, lncrnas, files.section + ".lncrna_attributes", files.lncrna_attributes, inputs.lncrnas);
  for (auto& [mirna, lncrna] : inputs.mirna_lncrna) {
    mirna = mirna_indices[mirna];
    lncrna = lncrna_indices[lncrna];
  }
  sort_unique(inputs.mirna_lncrna);
}

}  // namespace driversweep::io
