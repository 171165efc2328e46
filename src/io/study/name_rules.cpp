#include "io/study/name_rules.hpp"

#include <algorithm>
#include <chrono>
#include <format>

#include "driversweep/core/error.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

bool is_digit_string(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// Spreadsheets convert SEPT2 to "2-Sep" or "Sep-02". Two cases are ambiguous: MARC1 and MARCH1 both become "1-Mar",
/// and an all-numeric date does not identify its month field.
std::optional<NormalizedName> restore_gene_from_date(std::string_view name) {
  if (std::ranges::none_of(name, [](char c) { return c == '-' || c == '/' || c == '.' || c == ' '; }))
    return std::nullopt;
  auto date_fields = split_tokens(name, "-/. :");
  const std::size_t min_field_count = name.find('/') == std::string_view::npos ? 3 : 2;
  if (date_fields.size() >= min_field_count && std::ranges::all_of(date_fields, is_digit_string))
    return NormalizedName{"", NameStatus::ambiguous_date};
  if (date_fields.size() == 3 && is_digit_string(date_fields[0]) && is_digit_string(date_fields[2]))
    date_fields.pop_back();  // The year.
  if (date_fields.size() != 2) return std::nullopt;
  const bool is_day_first = is_digit_string(date_fields[0]);
  std::string_view day = date_fields[is_day_first ? 0 : 1];
  std::string_view stem = date_fields[is_day_first ? 1 : 0];
  if (!is_digit_string(day) || day.size() > 2 || !is_in_token_list(stem, "FEB MAR APR SEP SEPT OCT NOV DEC"))
    return std::nullopt;
  if (day.size() == 2 && day.front() == '0') day.remove_prefix(1);
  if (stem == "MAR" && (day == "1" || day == "2")) return NormalizedName{"", NameStatus::ambiguous_date};
  if (stem == "MAR") stem = "MARCH";
  if (stem.starts_with("SEP")) stem = day == "15" ? "SEP" : "SEPT";
  return NormalizedName{std::string{stem}.append(day), NameStatus::restored_date};
}

/// Removes what a database appends or prefixes to an id: "ENSG00000133703.14", "7157.0", "P04637-2", "ncbigene:7157".
std::string_view strip_id_decoration(std::string_view id) {
  if (const std::size_t colon_position = id.find(':');
      colon_position != std::string_view::npos &&
      is_in_token_list(id.substr(0, colon_position), "NCBIGENE ENTREZ ENSEMBL UNIPROT UNIPROTKB"))
    id.remove_prefix(colon_position + 1);
  if (id.starts_with("ENSG0") || (id.ends_with(".0") && is_number(id))) return id.substr(0, id.find('.'));
  constexpr std::size_t accession_length = 6;
  const bool is_isoform = id.find('-') == accession_length && std::string_view{"OPQ"}.contains(id.front()) &&
                          is_digit_string(id.substr(1, 1)) && is_digit_string(id.substr(accession_length - 1, 1));
  return is_isoform ? id.substr(0, accession_length) : id;
}

/// Returns the length of the patient id that starts a TCGA or TARGET barcode; 0 for any other `text`.
std::size_t get_patient_id_length(std::string_view text) {
  const auto is_field_end = [&](std::size_t index) {
    return index == text.size() || (index < text.size() && (text[index] == '-' || text[index] == '.'));
  };
  constexpr std::size_t tcga_length = 12;           // TCGA-A1-A0SD
  constexpr std::size_t target_prefix_length = 10;  // TARGET-10-
  if (equals_ignore_case(text.substr(0, 4), "TCGA") && is_field_end(4) && is_field_end(7) && is_field_end(tcga_length))
    return tcga_length;
  if (text.size() > target_prefix_length && text.starts_with("TARGET") && is_field_end(6) &&
      is_digit_string(text.substr(7, 2)) && is_field_end(9))
    return std::min(text.find_first_of("-.", target_prefix_length), text.size());
  return 0;
}

}  // namespace

std::string_view strip_quotes(std::string_view text) {
  constexpr std::string_view quote_characters = "[]='\"";
  if (text.empty() || (text.front() >= 'A' && text.front() <= 'Z')) return text;
  const std::size_t name_start = text.find_first_not_of(quote_characters);
  if (name_start == std::string_view::npos || text.substr(0, name_start).find_first_of("'\"") == std::string_view::npos)
    return text;
  return text.substr(name_start, text.find_last_not_of(quote_characters) + 1 - name_start);
}

std::optional<std::string> decode_date_serial(std::string_view text) {
  namespace chrono = std::chrono;
  if (!may_be_date_serial(text) || !is_digit_string(text)) return std::nullopt;
  constexpr chrono::sys_days epoch = chrono::year{1899} / chrono::December / 30;
  const chrono::year_month_day date{epoch + chrono::days{static_cast<int>(parse_number(text))}};
  const int year{date.year()};
  const unsigned day{date.day()};
  const bool is_march = date.month() == chrono::March && day <= 11;
  const bool is_september = date.month() == chrono::September && day <= 15;
  const bool is_december = date.month() == chrono::December && day == 1;
  if (year < 2000 || !(is_march || is_september || is_december)) return std::nullopt;
  // Some locales parse SEPT2 as September 2002, stored as the first day of that month.
  if (day == 1 && year <= 2015 && is_september) return "1/9/" + std::to_string(year);
  return std::to_string(day) + (is_march ? "-MAR" : is_september ? "-SEP" : "-DEC");
}

bool is_date(std::string_view text) { return decode_date_serial(text) || restore_gene_from_date(to_upper_case(text)); }

bool is_non_date_number(std::string_view text) { return is_number(text) && !decode_date_serial(text); }

bool is_gene_symbol(std::string_view text) {
  constexpr std::size_t max_symbol_length = 15;
  text = strip_quotes(text);
  const auto is_upper_case = [](char c) { return c >= 'A' && c <= 'Z'; };
  if (text.empty() || text.size() > max_symbol_length || !is_upper_case(text.front()) || text.starts_with("ENSG0"))
    return false;
  const auto is_symbol_character = [&](char c) {
    return is_upper_case(c) || (c >= '0' && c <= '9') || c == '-' || c == '.';
  };
  std::string_view suffix{std::ranges::find_if_not(text, is_symbol_character), text.end()};
  if (suffix.starts_with("orf")) suffix.remove_prefix(3);
  return std::ranges::all_of(suffix, is_symbol_character) && !is_missing(text);
}

NormalizedName normalize_plain_name(std::string_view text) {
  if (text.empty() || text == "." || text == "-" || text == "?" || is_spreadsheet_error(text))
    return {"", NameStatus::unnamed};
  return {fold_to_ascii(text)};
}

NormalizedName normalize_gene_name(std::string_view text, const Aliases& aliases) {
  const std::string folded_text = fold_to_ascii(text);
  if (folded_text.size() < text.size() &&
      (text.contains("\uFF0C") || text.contains("\uFF1B") || text.contains("\u3000")))
    throw InputError{
        std::format("the gene name \"{}\" has a full-width comma, semicolon or space; separate with ASCII ones",
                    sanitize_text(text))};
  text = folded_text;
  if (is_gene_symbol(text)) text = strip_quotes(text);
  const std::size_t end = std::min({text.find('|'), text.find("^ENSG"), text.find(" ("), text.find(" #")});
  NormalizedName gene =
      normalize_plain_name(to_upper_case(end == std::string_view::npos ? text : trim_whitespace(text.substr(0, end))));
  const std::string_view name = gene.name;
  if (name != "NAN" && gene.status == NameStatus::retained && is_missing(name)) gene.status = NameStatus::placeholder;
  if (gene.status != NameStatus::retained || name == "NAN") return gene;
  if (auto restored = restore_gene_from_date(name)) gene = std::move(*restored);
  if (aliases.empty()) return gene;
  std::string_view symbol = aliases.find_symbol(gene.name);
  if (symbol.empty()) symbol = aliases.find_symbol(strip_id_decoration(gene.name));
  if (!symbol.empty())
    return {std::string{symbol}, gene.status == NameStatus::retained ? NameStatus::renamed : gene.status};
  return gene;
}

bool is_barcode(std::string_view text) { return get_patient_id_length(text) > 0; }

NormalizedName normalize_sample_name(std::string_view text) {
  const std::string lower_case_text = to_lower_case(text);
  bool is_normal = lower_case_text.ends_with("-normal") || lower_case_text.ends_with(".normal");
  NormalizedName sample = normalize_plain_name(text);
  if (const std::size_t patient_id_length = get_patient_id_length(text); patient_id_length > 0) {
    sample.name = to_upper_case(text.substr(0, patient_id_length));
    std::ranges::replace(sample.name, '.', '-');
    const std::string_view tissue = text.substr(std::min(text.size(), patient_id_length + 1), 2);
    // Codes 10 to 19 are normal tissue, and 20 to 29 control analytes.
    is_normal = is_normal ||
                (tissue.size() == 2 && is_digit_string(tissue) && (tissue.front() == '1' || tissue.front() == '2'));
  }
  if (is_normal) sample.status = NameStatus::normal_tissue;
  return sample;
}

NormalizedName normalize_mirna_name(std::string_view text) {
  std::string name = to_lower_case(text);
  if (name.ends_with('*')) name.pop_back();
  if (name.starts_with("mir-") || name.starts_with("let-")) name.insert(0, "hsa-");
  if (name.ends_with("-3p") || name.ends_with("-5p")) name.resize(name.size() - 3);
  int dash_count = 0;
  name.erase(std::ranges::find_if(name, [&](char c) { return c == '-' && ++dash_count == 3; }), name.end());
  return normalize_plain_name(name);
}

}  // namespace driversweep::io
