#include "io/formats/mutations/vcf_header.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <set>

namespace driversweep::io {
namespace {

/// What the meta-information lines say about the sample columns.
struct SampleDeclarations {
  std::set<std::string, std::less<>> tumours;
  std::set<std::string, std::less<>> normals;
  std::map<std::string, std::string, std::less<>> names;  ///< By column header, from ##SAMPLE.
};

/// Returns the value of `key` in a structured line such as "##SAMPLE=<ID=TUMOR,NAME=S1>"; empty if it is absent.
std::string_view find_meta_value(std::string_view line, std::string_view key) {
  for (const std::string_view field : split_tokens(line, "<,>"))
    if (field.starts_with(key) && field.substr(key.size()).starts_with('=')) return field.substr(key.size() + 1);
  return {};
}

void parse_sample_declaration(std::string_view line, SampleDeclarations& samples) {
  const std::string_view value = trim_whitespace(line.substr(line.find('=') + 1));
  if (line.starts_with("##tumor_sample=")) samples.tumours.emplace(value);
  if (line.starts_with("##normal_sample=")) samples.normals.emplace(value);
  if (line.starts_with("##PEDIGREE=")) samples.normals.emplace(find_meta_value(line, "Original"));
  if (!line.starts_with("##SAMPLE=")) return;
  for (const std::string_view key : {"NAME", "SampleName"})
    if (const std::string_view name = find_meta_value(line, key); !name.empty())
      samples.names[std::string{find_meta_value(line, "ID")}] = name;
}

/// VEP describes its fields after "Format: ", and SnpEff in single quotes.
std::optional<AnnotationFields> parse_annotation_fields(std::string_view line) {
  const std::size_t first_separator = line.find('|');
  if (first_separator == std::string_view::npos) return std::nullopt;
  const std::size_t start = line.find_last_of(":'\"", first_separator) + 1;
  HeadRow names;
  for (const auto name : line.substr(start) | std::views::split('|'))
    names.keys.push_back(to_column_key(std::string_view{name}));
  const auto find_field = [&](std::string_view keys) {
    return names.find_column(keys).value_or(AnnotationFields::absent);
  };
  AnnotationFields fields{.info_prefix = std::string{find_meta_value(line, "ID")} + '=',
                          .is_from_vep = names.find_column("consequence").has_value(),
                          .allele = find_field("allele"),
                          .allele_number = find_field("allelenum"),
                          .consequence = find_field("consequence annotation"),
                          .symbol = find_field("symbol genename"),
                          .gene_id = find_field("gene geneid"),
                          .protein_change = find_field("proteinposition hgvsp"),
                          .canonical = find_field("canonical")};
  if (fields.consequence == AnnotationFields::absent ||
      std::min(fields.symbol, fields.gene_id) == AnnotationFields::absent)
    return std::nullopt;
  return fields;
}

/// Fields that were copied from a database, such as gnomAD's "vep", cover only its variants.
int get_priority(const AnnotationFields& fields) {
  if (fields.info_prefix == "CSQ=") return 2;
  return fields.info_prefix == "ANN=" ? 1 : 0;
}

/// Such as "NORMAL", "P1_blood" or "P1-N".
bool is_normal_name(std::string_view name) {
  const std::string text = to_lower_case(name);
  const auto tokens = split_tokens(text, "-_. ");
  const auto is_normal_token = [](std::string_view token) {
    return is_in_token_list(strip_trailing_digits(token), "normal blood germline");
  };
  return normalize_sample_name(name).status == NameStatus::normal_tissue ||
         std::ranges::any_of(tokens, is_normal_token) || (tokens.size() > 1 && tokens.back() == "n");
}

/// Whether `name` is a barcode, or has a word such as "TUMOR", "T2" or "relapse".
bool is_tumour_name(std::string_view name) {
  const std::string text = to_lower_case(name);
  return is_barcode(name) || std::ranges::any_of(split_tokens(text, "-_. "), [](std::string_view token) {
           return is_in_token_list(strip_trailing_digits(token), "t tumor tumour primary met metastasis relapse");
         });
}

/// Whether `name` and `other_name` are like "P1N" and "P1T".
bool is_normal_of(std::string_view name, std::string_view other_name) {
  return name.ends_with('N') && other_name.ends_with('T') &&
         name.substr(0, name.size() - 1) == other_name.substr(0, other_name.size() - 1);
}

void find_tumours(const CallFile& file, const Cells& cells, const SampleDeclarations& declarations, VcfHeader& header) {
  const auto sample_columns =
      std::views::iota(std::min(vcf_columns::format + 1, header.column_count), header.column_count);
  const auto is_normal = [&](std::size_t column) {
    if (!declarations.tumours.empty() && declarations.tumours.contains(cells[column])) return false;
    if (declarations.normals.contains(cells[column])) return true;
    const std::string_view other_name = cells[sample_columns.front() + sample_columns.back() - column];
    if (sample_columns.size() == 2 &&
        (declarations.tumours.contains(other_name) || is_normal_of(cells[column], other_name)))
      return true;
    return sample_columns.size() > 1 && is_normal_name(cells[column]);
  };
  auto tumour_columns = sample_columns | std::ranges::to<std::vector>();
  const auto normal_columns =
      std::ranges::stable_partition(tumour_columns, std::not_fn(is_normal)) | std::ranges::to<std::vector>();
  tumour_columns.resize(tumour_columns.size() - normal_columns.size());
  if (normal_columns.size() == 1) header.normal_column = normal_columns.front();
  file.input.get_counter("{column|columns} skipped: normal tissue").add(normal_columns.size());
  if (tumour_columns.size() == 2 && normal_columns.empty() && declarations.tumours.empty() &&
      !std::ranges::all_of(tumour_columns, [&](std::size_t column) { return is_tumour_name(cells[column]); }))
    file.input.reject_row(
        "one of the two samples may be the matched normal; add the header line ##normal_sample=NAME, or a line "
        "##tumor_sample=NAME for each tumour");
  if (sample_columns.empty())
    if (const auto sample = file.resolve_file_sample()) header.tumours.push_back({std::nullopt, *sample});
  for (const std::size_t column : tumour_columns) {
    const auto declared_name = declarations.names.find(cells[column]);
    const std::string_view name = declared_name != declarations.names.end() && is_placeholder_sample(cells[column])
                                      ? declared_name->second
                                      : cells[column];
    const auto sample = is_placeholder_sample(name) ? file.resolve_file_sample() : file.input.resolve_sample(name);
    if (!sample) continue;
    header.tumours.push_back({column, *sample});
    // Mutect2 calls several tumours of one patient together, against one normal sample.
    if (declarations.tumours.size() > 1 && header.normal_column)
      file.input.get_context().record_patient(*sample, *declarations.tumours.begin());
  }
  for (const VcfTumour& tumour : header.tumours) file.calls[tumour.sample].is_sequenced = true;
}

}  // namespace

VcfHeader read_vcf_header(const CallFile& file) {
  Input& input = file.input;
  SampleDeclarations declarations;
  std::optional<AnnotationFields> fields;
  auto line = input.read_next_line();
  for (; line && (line->starts_with("##") || line->empty()); line = input.read_next_line()) {
    if (line->starts_with("##contig")) continue;
    if (!line->starts_with("##INFO=")) {
      parse_sample_declaration(*line, declarations);
      input.check_limit(declarations.tumours.size() + declarations.normals.size() + declarations.names.size(),
                        limits::max_name_count, "samples");
    } else if (auto line_fields = parse_annotation_fields(*line)) {
      if (!fields || get_priority(*line_fields) > get_priority(*fields)) fields = std::move(line_fields);
    }
  }
  Cells cells;
  if (line) cells.split(*line);
  VcfHeader header;
  header.column_count = cells.get_trimmed_size();
  if (cells[0] != "#CHROM" || cells[vcf_columns::info] != "INFO")
    input.reject_row(
        "the VCF has no line \"#CHROM POS ID REF ALT QUAL FILTER INFO\" with tabs; give the file as it was written");
  if (!fields) input.reject_file("the VCF names no genes; annotate it with VEP or SnpEff");
  header.fields = std::move(*fields);
  find_tumours(file, cells, declarations, header);
  return header;
}

}  // namespace driversweep::io
