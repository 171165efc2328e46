#include <algorithm>
#include <charconv>
#include <format>
#include <tuple>

#include "io/formats/mutations/vcf_header.hpp"

namespace driversweep::io {
namespace {

/// Removes the text up to the first `separator`, and that separator, from `text` and returns the former.
std::string_view consume_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

/// Returns the value of the INFO entry that starts with `prefix`; empty if there is none.
std::string_view find_info_value(std::string_view info, std::string_view prefix) {
  while (!info.empty())
    if (const std::string_view entry = consume_field(info, ';'); entry.starts_with(prefix))
      return entry.substr(prefix.size());
  return {};
}

enum class Carriage : std::uint8_t { unknown, absent, present };

/// Whether the genotype that starts the sample cell `cell` has the allele with the 1-based `allele_number`.
Carriage parse_carriage(std::string_view cell, std::size_t allele_number) {
  Carriage carriage = Carriage::unknown;
  const std::string_view genotype = cell.substr(0, cell.find(':'));
  for (const char *position = genotype.data(), *end = position + genotype.size(); position < end;) {
    std::size_t number = 0;
    const auto [number_end, error] = std::from_chars(position, end, number);
    if (error == std::errc{} && number == allele_number) return Carriage::present;
    if (error == std::errc{}) carriage = Carriage::absent;
    position = std::max(number_end, position + 1);
  }
  return carriage;
}

/// Returns the value of `key` in the sample cell `cell`, whose keys are `format`; empty if there is none.
std::string_view find_sample_value(std::string_view format, std::string_view cell, std::string_view key) {
  while (!format.empty())
    if (const std::string_view value = consume_field(cell, ':'); consume_field(format, ':') == key) return value;
  return {};
}

/// The most severe annotation of one allele in one gene.
struct GeneAnnotation {
  std::size_t allele_number;
  std::string_view gene;
  std::string_view consequence;
  std::string_view protein_change;
  Classification variant;
  bool is_canonical;

  [[nodiscard]] auto get_sort_key() const {
    return std::tuple{variant.status != ClassStatus::counted, variant.severity_rank, !is_canonical};
  }
};

class VcfReader {
 public:
  explicit VcfReader(const CallFile& file) : file_{file}, input_{file.input}, header_{read_vcf_header(file)} {
    const AnnotationFields& fields = header_.fields;
    for (const std::size_t index : {fields.allele, fields.allele_number, fields.consequence, fields.symbol,
                                    fields.gene_id, fields.protein_change, fields.canonical})
      if (index != AnnotationFields::absent) field_values_.resize(std::max(field_values_.size(), index + 1));
  }

  void read() {
    while (const auto line = input_.read_next_line()) {
      if (line->starts_with("#CHROM")) input_.reject_row("a second VCF starts here; give each VCF as its own file");
      if (line->starts_with('#') || line->find_first_not_of(" \t") == std::string_view::npos) continue;
      cells_.clear();
      for (std::string_view text = *line; !text.empty() && cells_.size() <= header_.column_count;)
        cells_.push_back(consume_field(text, '\t'));
      while (cells_.size() > header_.column_count && cells_.back().empty()) cells_.pop_back();

      if (cells_.size() != header_.column_count)
        input_.reject_row(
            std::format("the record does not have the header's {} columns; copy the file again if it was truncated",
                        header_.column_count));
      read_record();
    }
    input_.finish(header_.fields.is_from_vep ? "VCF annotated by VEP" : "VCF annotated by SnpEff", true);
  }

 private:
  void read_record() {
    if (const Rejection rejection = file_.calls.filter.check_filter(cells_[vcf_columns::filter]);
        rejection != Rejection::none) {
      ++file_.calls.rejected_count;
      return dropped_counter_.add_rejection(rejection, cells_[vcf_columns::filter]);
    }
    constexpr std::size_t max_allele_count = 1000;
    alternates_.clear();
    for (std::string_view text = cells_[vcf_columns::alternates]; !text.empty();) {
      alternates_.push_back(consume_field(text, ','));
      input_.check_limit(alternates_.size(), max_allele_count, "alleles in a record");
    }
    parse_annotations();
    resolve_unmatched_annotations();
    if (annotations_.empty()) return unannotated_counter_.add();
    const GeneAnnotation& most_severe = *std::ranges::min_element(annotations_, {}, &GeneAnnotation::get_sort_key);
    if (most_severe.variant.status != ClassStatus::counted)
      dropped_counter_.add_class(most_severe.variant.status, most_severe.consequence);
    for (const GeneAnnotation& annotation : annotations_) add_calls(annotation);
  }

  [[nodiscard]] std::string_view get_field(std::size_t index) const {
    return index == AnnotationFields::absent ? "" : field_values_[index];
  }

  /// Returns the 1-based number of the allele that the current annotation describes; 0 if it matches none.
  [[nodiscard]] std::size_t find_allele_number() const {
    if (const std::size_t number = parse_position(get_field(header_.fields.allele_number));
        number > 0 && alternates_.size() > 1)
      return number <= alternates_.size() ? number : 0;
    // VEP removes the base that the alleles of an indel share, and writes "-" for an empty allele.
    const std::string_view reference = cells_[vcf_columns::reference];
    if (alternates_.size() == 1 && alternates_.front() == get_field(header_.fields.allele)) return 1;
    const auto is_symbolic = [](std::string_view allele) { return allele == "*" || allele.starts_with('<'); };
    const auto is_indel = [&](std::string_view allele) {
      return !is_symbolic(allele) && allele.size() != reference.size();
    };
    const bool is_trimmed =
        header_.fields.is_from_vep && std::ranges::any_of(alternates_, is_indel) &&
        std::ranges::all_of(alternates_, [&](std::string_view allele) {
          return is_symbolic(allele) || (!allele.empty() && allele.starts_with(reference.substr(0, 1)));
        });
    const std::string_view annotated_allele = get_field(header_.fields.allele);
    const auto trim_allele = [&](std::string_view allele) {
      if (is_symbolic(allele) || allele.empty() || !allele.starts_with(reference.substr(0, 1))) return allele;
      return allele.size() == 1 ? "-" : allele.substr(1);
    };
    // The record may have had other alleles when it was annotated, and so the other form.
    const auto trimmed_match = std::ranges::find(alternates_, annotated_allele, trim_allele);
    const auto exact_match = std::ranges::find(alternates_, annotated_allele);
    const auto match = exact_match == alternates_.end() || (is_trimmed && trimmed_match != alternates_.end())
                           ? trimmed_match
                           : exact_match;
    return match == alternates_.end() ? 0 : static_cast<std::size_t>(match - alternates_.begin()) + 1;
  }

  /// A record that `bcftools norm` split keeps the annotations of its former alleles. One that it left-aligned may
  /// match none, and then has them all if they describe one allele.
  void resolve_unmatched_annotations() {
    const auto is_unmatched = [](const GeneAnnotation& annotation) { return annotation.allele_number == 0; };
    if (annotations_.empty() || !std::ranges::all_of(annotations_, is_unmatched)) {
      std::erase_if(annotations_, is_unmatched);
    } else if (std::ranges::all_of(alternates_,
                                   [](auto allele) { return is_in_token_list(allele, "* <*> <NON_REF> ."); })) {
      annotations_.clear();
    } else if (alternates_.size() > 1 || has_several_annotated_alleles_) {
      input_.reject_row(
          "no annotation names an allele of the record; split it with `bcftools norm -m-`, then annotate it again");
    } else {
      for (GeneAnnotation& annotation : annotations_) annotation.allele_number = 1;
    }
  }

  void parse_annotations() {
    constexpr std::size_t max_gene_count = 10'000;
    const AnnotationFields& fields = header_.fields;
    annotations_.clear();
    has_several_annotated_alleles_ = false;
    std::string_view first_allele;
    for (std::string_view list = find_info_value(cells_[vcf_columns::info], fields.info_prefix);
         !list.empty() && list != ".";) {
      std::string_view text = consume_field(list, ',');
      for (std::string_view& value : field_values_) value = consume_field(text, '|');
      if (annotations_.empty()) first_allele = get_field(fields.allele);
      has_several_annotated_alleles_ = has_several_annotated_alleles_ || get_field(fields.allele) != first_allele;
      const std::string_view symbol = get_field(fields.symbol);
      const GeneAnnotation annotation{find_allele_number(),
                                      symbol.empty() ? get_field(fields.gene_id) : symbol,
                                      get_field(fields.consequence),
                                      get_field(fields.protein_change),
                                      file_.calls.filter.classify_variant(get_field(fields.consequence)),
                                      get_field(fields.canonical) == "YES"};
      const auto previous = std::ranges::find_if(annotations_, [&](const GeneAnnotation& other) {
        return other.allele_number == annotation.allele_number && other.gene == annotation.gene;
      });
      if (previous == annotations_.end())
        annotations_.push_back(annotation);
      else if (annotation.get_sort_key() < previous->get_sort_key())
        *previous = annotation;
      input_.check_limit(annotations_.size(), max_gene_count, "genes in a record");
    }
  }

  void add_calls(const GeneAnnotation& annotation) {
    const bool is_counted = annotation.variant.status == ClassStatus::counted;
    if (!is_counted && annotation.variant.variant_class != VariantClass::silent) return;
    const std::string_view format = header_.column_count > vcf_columns::format ? cells_[vcf_columns::format] : "";
    const bool has_genotypes = format == "GT" || format.starts_with("GT:");
    const bool has_sample_filters = format.contains("FT");
    if (!has_genotypes && header_.tumours.size() > 1)
      input_.reject_row(
          "the record has no GT, so its carriers are not known; mark the normal sample with ##normal_sample=NAME, or "
          "give one VCF for each tumour");
    const auto get_carriage = [&](std::optional<std::size_t> column) {
      return has_genotypes && column ? parse_carriage(cells_[*column], annotation.allele_number) : Carriage::unknown;
    };
    if (get_carriage(header_.normal_column) == Carriage::present) {
      if (is_counted) dropped_counter_.add_rejection(Rejection::germline, "");
      return;
    }
    const Mutation record = make_record(annotation);
    bool has_carrier = false;
    for (const auto& [column, sample] : header_.tumours) {
      // Callers of one tumour may leave its genotype unknown.
      const Carriage carriage = get_carriage(column);
      if (carriage == Carriage::absent || (carriage == Carriage::unknown && header_.tumours.size() > 1)) continue;
      has_carrier = true;
      const std::string_view filter =
          has_sample_filters && column ? find_sample_value(format, cells_[*column], "FT") : "";
      if (!filter.empty() && file_.calls.filter.check_filter(filter) != Rejection::none) {
        if (!is_counted) continue;
        ++file_.calls.rejected_count;
        dropped_counter_.add_rejection(Rejection::failed_filter, filter);
        continue;
      }
      file_.calls.add_variant(input_, file_.calls[sample], annotation.gene, record, is_counted);
    }
    if (is_counted && !has_carrier) uncarried_counter_.add();
  }

  [[nodiscard]] Mutation make_record(const GeneAnnotation& annotation) const {
    Mutation record{.variant_class = annotation.variant.variant_class,
                    .chromosome = parse_chromosome(cells_[vcf_columns::chromosome])};
    if (!file_.calls.keeps_records) return record;
    record.position = parse_position(cells_[vcf_columns::position]);
    record.codon = parse_codon(annotation.protein_change);
    std::string_view reference = cells_[vcf_columns::reference];
    std::string_view alternate = alternates_[annotation.allele_number - 1];
    // A substitution that shares a record with a deletion is padded with the deleted bases.
    if (reference.size() > 1 && alternate.size() == reference.size() && reference.substr(1) == alternate.substr(1)) {
      reference = reference.substr(0, 1);
      alternate = alternate.substr(0, 1);
    }
    if (reference.size() != alternate.size()) return record;
    record.reference_allele = parse_base(reference);
    record.alternate_allele = parse_base(alternate);
    return record;
  }

  const CallFile& file_;
  Input& input_;
  VcfHeader header_;
  std::vector<std::string_view> cells_;
  std::vector<std::string_view> alternates_;
  std::vector<std::string_view> field_values_;
  std::vector<GeneAnnotation> annotations_;
  bool has_several_annotated_alleles_ = false;
  DroppedCallCounter dropped_counter_{input_};
  Counter& unannotated_counter_ = input_.get_warning_counter("dropped: no annotation");
  Counter& uncarried_counter_ = input_.get_counter("dropped: no tumour's genotype has the allele");
};

}  // namespace

void read_vcf(const CallFile& file) {
  if (file.options.kind != CallKind::any)
    file.input.reject_file("a VCF is read for its point mutations; give it as cohort.mutations");
  VcfReader{file}.read();
}

}  // namespace driversweep::io
