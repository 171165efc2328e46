#include "io/formats/mutations/table_columns.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "io/formats/mutations/variant_classes.hpp"

namespace driversweep::io {
namespace {

/// Returns the column whose first rows have the most known classes, including one that counts or is silent.
std::size_t infer_class_column(const Input& input, CallFilter& filter) {
  const HeadRow& header = input.get_header();
  std::size_t best_column = absent_column;
  std::pair<bool, std::size_t> best_score{false, 0};
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    if (column == header.find_column(columns::gene) || column == header.find_column(columns::sample)) continue;
    bool has_coding_class = is_in_token_list(header.keys[column], "consequence effect");
    std::pair<bool, std::size_t> score{false, 0};
    for (const HeadRow& row : input.get_head_rows()) {
      const Classification variant = filter.classify_variant(row[column]);
      score.first = score.first || variant.status == ClassStatus::counted;
      score.second += variant.status == ClassStatus::nonstandard ? 0 : 1;
      has_coding_class = has_coding_class || score.first || variant.variant_class != VariantClass::unknown;
    }
    if (has_coding_class && score > best_score) std::tie(best_column, best_score) = std::pair{column, score};
  }
  return best_column;
}

}  // namespace

TableColumns find_table_columns(const CallFile& file) {
  Input& input = file.input;
  const HeadRow& header = input.get_header();
  const TableFormat& format = *find_table_format(header);
  const auto find_column = [&](std::string_view keys, bool is_needed = true) {
    return is_needed ? header.find_column(keys).value_or(absent_column) : absent_column;
  };
  const bool has_mutations = !format.is_fusion_table;
  const bool has_records = has_mutations && file.calls.keeps_records;
  const bool is_from_vep = header.find_column("uploadedvariation").has_value();
  TableColumns table{};
  table.format = &format;
  table.sample = find_column(format.sample_keys);
  table.gene = find_column(format.gene_keys);
  table.variant_class = format.class_keys.empty() && has_mutations ? infer_class_column(input, file.calls.filter)
                                                                   : find_column(format.class_keys);
  for (const std::size_t column : {table.sample, table.gene, table.variant_class})
    if (column != absent_column) table.required_width = std::max(table.required_width, column + 1);
  table.partner = find_column(format.partner_keys);
  if (table.sample == absent_column && !format.may_omit_sample && !file.options.is_in_directory)
    input.reject_row(
        "no column names the samples; add one headed Tumor_Sample_Barcode, or give the directory of per-sample files");
  if (table.gene == absent_column && table.partner == absent_column)
    input.reject_row("no column names the genes; add one headed Hugo_Symbol or gene");
  table.patient =
      find_column(columns::patient, table.sample != absent_column && find_column(columns::patient) != table.sample);
  table.cancer_type =
      find_column("cancertype cancertypeacronym cancertypeabbreviation projectid projectcode primarysite");
  table.gene_id = find_column(format.gene_id_keys, !input.get_context().aliases.empty());
  table.fusion_name = find_column("fusion", !has_mutations && table.partner == absent_column);
  table.region = find_column(format.region_keys);
  table.mutation_status = find_column("mutationstatus svstatus ms mutationsomaticstatus");
  table.validation_status = find_column("validationstatus", has_mutations);
  table.filter = find_column("filter", has_mutations);
  table.zygosity = find_column("zyg", is_from_vep);
  table.extra = find_column("extra", is_from_vep);
  table.chromosome = find_column("chromosome chrom chr chrm location mutationgenomeposition", has_mutations);
  table.position = find_column(
      "startposition chromosomestart genomestart start pos position startpos location mutationgenomeposition",
      has_records);
  table.reference = find_column(
      "referenceallele referencegenomeallele genomicwtallele refallele givenref ref reference uploadedvariation",
      has_records);
  table.alternate = find_column(
      "tumorseqallele2 mutatedtoallele genomicmutallele alternateallele variantallele tumorallele altallele alt mut "
      "allele",
      has_records);
  table.first_allele = find_column("tumorseqallele1", has_records);
  table.protein_change = find_column(
      "hgvspshort proteinchange aminoacidchange aachange aamutation mutationaa proteinposition hgvsp aachangerefgene "
      "aachangerefgenewithver aachangeensgene aachangeknowngene",
      has_mutations);
  return table;
}

bool has_shifted_class_column(const Input& input) {
  const auto column = input.get_header().find_column("variantclassification");
  return column && std::ranges::all_of(input.get_head_rows(), [&](const HeadRow& row) {
           return parse_consequence(row[*column + 1]) && !parse_consequence(row[*column]);
         });
}

std::string_view find_list_value(std::string_view list, std::string_view key) {
  for (std::size_t start = list.find(key); start != std::string_view::npos; start = list.find(key, start + 1))
    if ((start == 0 || list[start - 1] == ';') && list.substr(start + key.size()).starts_with('='))
      return list.substr(0, list.find(';', start)).substr(start + key.size() + 1);
  return {};
}

}  // namespace driversweep::io
