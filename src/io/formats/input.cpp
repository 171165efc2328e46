#include "io/formats/input.hpp"

#include <algorithm>
#include <format>

#include "core/format.hpp"
#include "io/formats/gene_cells.hpp"

namespace driversweep::io {

void LoadContext::record_chromosome(std::string_view gene_name, Chromosome chromosome) {
  if (chromosome == 0) return;
  if (const std::uint32_t number = located_names.find_number(gene_name); number != no_number)
    return merge_chromosome(located_chromosomes[number], chromosome);
  if (located_names.size() == limits::max_name_count || gene_name.size() > limits::max_name_bytes) return;
  located_names.add(gene_name);
  located_chromosomes.push_back(chromosome);
}

bool LoadContext::is_known_gene(std::string_view name) const {
  return genes.get_names().find(name) || aliases.find_chromosome(name).has_value() || is_well_known_gene(name);
}

std::vector<Source> make_sources(const std::string& key, std::span<const std::string> paths) {
  std::vector<Source> sources;
  for (const std::string& path : paths)
    sources.push_back({key, path, paths.size() > 1 ? std::format("{}, file {}", key, sources.size() + 1) : key});
  return sources;
}

LineReader open_source(LoadContext& context, const Source& source, const RowPredicate& is_format_row) {
  const auto is_recognised = [&](const Sheet& sheet) {
    LineReader lines{ByteSource{source.path, sheet}};
    const TableHead head = read_head(lines, SpaceHandling::are_text);
    return std::ranges::any_of(head.rows, is_format_row) || std::ranges::any_of(head.comments, is_format_row);
  };
  const auto select_sheet = [&](std::span<const Sheet> sheets) -> std::optional<std::size_t> {
    const auto sheet = is_format_row ? std::ranges::find_if(sheets, is_recognised) : sheets.end();
    if (sheet == sheets.end() || std::any_of(sheet + 1, sheets.end(), is_recognised)) return std::nullopt;
    const auto index = static_cast<std::size_t>(sheet - sheets.begin());
    // A sheet's name may identify a patient.
    Counter& counter = context.audit.get_counter(source.get_label(), "{sheet|sheets} skipped: another format");
    counter.add(sheets.size() - 1);
    counter.add_example(std::format("sheet {} was read", index + 1));
    return index;
  };
  return LineReader{ByteSource{source.path, select_sheet}};
}

std::string_view Input::choose_gene_name(std::string_view symbol, std::string_view id) {
  const NameStatus status = look_up_name(context_.genes, symbol).status;
  const bool is_named = status != NameStatus::placeholder && status < NameStatus::normal_tissue;
  return is_named || normalize_gene_name(id, context_.aliases).status != NameStatus::renamed ? symbol : id;
}

void Input::reject_format(std::string_view reason, std::string_view supported_formats) const {
  const std::string first_line = join((has_header() ? get_header() : get_head_rows().front()).cells, " | ");
  reject_file(std::format("the format is not recognised: {}; the first line is \"{}\". The supported formats are {}",
                          reason, sanitize_text(first_line), supported_formats));
}

bool Input::is_in_symbol_column(std::string_view text) const {
  std::size_t column = 0;
  while (column < get_cells().size() && get_cells()[column].find(text) == std::string_view::npos) ++column;
  const auto rows = get_head_rows();
  const auto has_id = [&](const HeadRow& row) {
    return is_non_date_number(row[std::min(column, row.cells.size() - 1)]);
  };
  const auto has_text = [](const HeadRow& row) { return !std::ranges::all_of(row.cells, is_number); };
  return 2 * std::ranges::count_if(rows, has_id) < std::ssize(rows) && std::ranges::any_of(rows, has_text);
}

NameDictionary::Entry Input::look_up_serial(NameDictionary& dictionary, std::string_view text) {
  const auto date = &dictionary == &context_.genes ? decode_date_serial(text) : std::nullopt;
  return look_up_name(dictionary, date && is_in_symbol_column(text) ? *date : text);
}

bool Input::record_name_status(NameStatus status, std::string_view text) {
  Counter*& counter = status_counters_.at(static_cast<std::size_t>(status));
  if (counter == nullptr) {
    if (status == NameStatus::restored_date) {
      counter = &get_counter("{gene name|gene names} restored from a spreadsheet's date");
    } else if (status == NameStatus::renamed) {
      counter = &get_counter("{name|names} changed to the approved symbol");
    } else if (status == NameStatus::normal_tissue) {
      counter = &get_counter("dropped: normal tissue or control");
    } else if (status == NameStatus::ambiguous_date) {
      counter =
          &get_warning_counter("dropped: a date that a spreadsheet made of a gene name, which cannot be restored");
    } else {
      counter = &get_counter("dropped: no name");
    }
  }
  counter->add(status == NameStatus::normal_tissue ? "" : text);
  return status == NameStatus::restored_date || status == NameStatus::renamed;
}

void Input::throw_limit_error(std::size_t limit, std::string_view description) const {
  reject_row(
      std::format("the input exceeds the limit of {} {}; provide a subset", format_with_commas(limit), description));
}

void Input::record_digest() {
  const auto [first_entry, is_new] = context_.first_keys.try_emplace(get_path(), key_);
  if (is_new || first_entry->second != key_) context_.digests.push_back({key_, get_path(), finalize_sha256()});
}

void Input::finish(std::string_view format, bool may_be_empty, std::initializer_list<std::string_view> column_names) {
  if (get_line_counts().row_count == 0 && !may_be_empty)
    reject_file("the table is empty below its header; export it again");
  Counter& row_counter = context_.audit.get_row_counter(label_, format);
  row_counter.add(get_line_counts().row_count);
  for (const std::string_view name : column_names) row_counter.add_example(name);
  get_counter("{line|lines} skipped: title, total or note").add(get_line_counts().title_count);
  get_counter("{line|lines} skipped: comment").add(get_line_counts().comment_count);
  get_counter("{line|lines} skipped: repeated header").add(get_line_counts().repeated_header_count);
  record_digest();
}

}  // namespace driversweep::io
