#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <ranges>

#include "io/formats/gene_cells.hpp"
#include "io/formats/matrix_layout.hpp"
#include "io/formats/mutations/call_file.hpp"
#include "io/formats/mutations/variant_classes.hpp"

namespace driversweep::io {
namespace {

bool has_matching_cell(std::span<const HeadRow> rows, std::size_t first_column, const auto& predicate) {
  return std::ranges::any_of(rows, [&](const HeadRow& row) {
    return row.cells.size() > first_column &&
           std::ranges::any_of(std::span{row.cells}.subspan(first_column), predicate);
  });
}

/// R and pandas write row numbers under an empty header cell.
std::size_t get_first_named_column(const HeadRow& header) {
  return header.cells.size() > 1 && header[0].empty() ? 1 : 0;
}

/// In "S1 TP53,KRAS" the first gene would be parsed as part of the sample name.
void reject_genes_in_sample_names(Input& input) {
  for (const HeadRow& row : input.get_head_rows()) {
    const auto tokens = split_tokens(row[0]);
    const auto is_last_token = [&](const std::string& cell) { return cell == tokens.back(); };
    if (row.cells.size() > 1 && tokens.size() > 1 && !is_number(tokens.back()) &&
        has_matching_cell(input.get_head_rows(), 1, is_last_token))
      input.reject_file("a sample's name ends in the gene " + sanitize_text(tokens.back()) +
                        "; use the same separator after the sample as between its genes");
  }
}

/// Whether `name` is a value of another column: a coordinate, a measurement, a class, a change, a sample or a
/// transcript.
bool is_other_value(std::string_view name) {
  if (name.empty() || is_missing(name) || is_date(name)) return false;
  const double number = parse_number(name, true);
  if (!std::isnan(number)) return std::isfinite(number) && (number < 1 || number != std::floor(number));
  const auto has_prefix = [&](std::string_view prefix) { return name.starts_with(prefix); };
  static const auto prefixes = split_tokens("p. c. g. NM_ NP_ ENST0 P-0 ACH-0");
  const bool is_chromosome = name.starts_with("chr") && parse_chromosome(name) != 0;
  const bool has_operator = !name.contains(" #") && !name.contains('<') &&
                            name.find_first_of(":>=") != std::string_view::npos && !name.starts_with('=') &&
                            !name.starts_with("HGNC:");
  return is_chromosome || has_operator || is_barcode(name) || std::ranges::any_of(prefixes, has_prefix) ||
         ((name.contains('_') || !is_gene_symbol(name) || name == "SILENT" || name == "MISSENSE") &&
          parse_consequence(name));
}

[[noreturn]] void reject_gene_cell(const CallFile& file, std::string_view cell, std::size_t line_number) {
  if (file.input.has_header() && is_sample_lines_header(file.input.get_header()))
    throw InputError{file.input.get_path(), line_number,
                     std::format("\"{}\" is not a gene, but the header has only a sample and genes; correct the cell, "
                                 "or name every column in the header",
                                 sanitize_text(cell))};
  file.reject_format(
      std::format("\"{}\" on line {} is not a gene, and no header names the columns of samples and genes; head "
                  "them Tumor_Sample_Barcode, Hugo_Symbol and, where there is one, Variant_Classification",
                  sanitize_text(cell), line_number));
}

/// Rejects what no single cell shows: an unknown header, genes in the first column, or a column of counts or positions.
void reject_other_tables(const CallFile& file, std::size_t sample_column) {
  Input& input = file.input;
  const auto rows = input.get_head_rows();
  if (!input.get_header().find_column("genes mutatedgenes alteredgenes mutations alterations"))
    input.reject_row_names();
  if (!input.has_header()) {
    if (input.find_header([](const HeadRow& row) { return row.find_column(columns::gene).has_value(); }))
      file.reject_format("no column names the samples; add one headed Tumor_Sample_Barcode or sample");
    if (input.find_header([](const HeadRow& row) {
          return row.cells.size() > 1 && row.find_column("sample sampleid patient tumorsamplebarcode");
        }))
      file.reject_format("no column names the genes; add one headed Hugo_Symbol or gene");
  }
  if (rows.empty()) return;
  const auto samples = rows | std::views::transform([&](const HeadRow& row) { return row[sample_column]; });
  const std::size_t gene_column = sample_column + 1;
  if (has_well_known_genes(samples) && has_matching_cell(rows, gene_column, std::not_fn(is_number)) &&
      !has_matching_cell(rows, gene_column, is_well_known_gene))
    reject_gene_cell(file, rows.back()[gene_column], rows.back().line);

  for (const HeadRow& row : rows)
    for (const std::string& cell : row.cells | std::views::drop(gene_column))
      if (!may_be_list(cell) && is_other_value(cell)) reject_gene_cell(file, cell, row.line);
  if (input.has_header() || rows.size() < 2) return;
  const auto is_word = [](const std::string& cell) {
    return cell != to_upper_case(cell) && !is_gene_symbol(cell) && !is_missing(cell) && !is_date(cell) &&
           !is_well_known_gene(cell) && !cell.contains('(');
  };
  if (rows.size() > 2 && rows[0].cells.size() > gene_column &&
      std::ranges::all_of(rows[0].cells | std::views::drop(gene_column), is_word) &&
      std::ranges::none_of(rows[0].cells, may_be_list) && !has_matching_cell(rows.subspan(1), gene_column, is_word) &&
      is_word(rows[0].cells[0]))
    reject_gene_cell(file, rows[0][gene_column], rows[0].line);
  for (std::size_t column = gene_column; column < rows[0].cells.size(); ++column)
    if (std::ranges::all_of(rows, [&](const HeadRow& row) { return is_non_date_number(row[column]); }) &&
        has_matching_cell(rows, gene_column, is_gene_symbol))
      reject_gene_cell(file, rows[0][column], rows[0].line);
}

/// Splits the current row's only cell if it is a sample and its genes, leaves a name such as "HeLa S3", and rejects a
/// cell that may be either.
void split_sample_line(Input& input) {
  constexpr std::size_t max_label_length = 2;
  auto tokens = split_tokens(input[0], " \t,;");
  if (tokens.size() < 2 || input.get_separator() == ' ') return;
  tokens.erase(tokens.begin());
  for (std::string_view& token : tokens) (void)strip_copy_number_suffix(token);
  const auto rows = input.get_head_rows();
  const bool has_known_gene = std::ranges::any_of(tokens, [&](std::string_view token) {
    return !is_number(token) && (input.get_context().is_known_gene(token) ||
                                 has_matching_cell(rows, 1, [&](const std::string& cell) { return cell == token; }));
  });
  const auto has_spaced_name = [](const HeadRow& row) { return row.cells.size() > 1 && may_be_list(row[0]); };
  const bool may_be_genes = std::ranges::all_of(tokens, is_gene_symbol) && std::ranges::none_of(rows, has_spaced_name);
  if (has_known_gene && may_be_genes) return input.resplit_row();
  if (has_known_gene || (may_be_genes && tokens.back().size() > max_label_length))
    input.reject_row(std::format(
        "\"{}\" may be one sample's name, or a sample and its genes; end the name with the file's separator",
        sanitize_text(input[0])));
}

/// Each line is a sample followed by its genes. A file with only copy-number calls does not mark its samples as
/// sequenced.
class SampleLinesReader {
 public:
  explicit SampleLinesReader(const CallFile& file) : file_{file}, input_{file.input} {}

  /// Returns false if the file has no header and no line has a gene.
  bool read() {
    if (!input_.has_header()) input_.skip_title();
    const std::size_t sample_column = get_first_named_column(input_.get_header());
    reject_other_tables(file_, sample_column);
    reject_genes_in_sample_names(input_);
    has_gene_columns_ = std::ranges::any_of(input_.get_head_rows(),
                                            [&](const HeadRow& row) { return row.cells.size() > sample_column + 2; });
    std::vector<std::uint32_t> samples;
    input_.preserve_single_cell_rows();
    while (input_.read_next_row()) {
      if (input_.get_cells().size() == 1) split_sample_line(input_);
      const auto sample = input_.resolve_sample(input_[sample_column]);
      if (!sample) continue;
      samples.push_back(*sample);
      read_genes(file_.calls[*sample], sample_column + 1);
    }
    if (!has_mutations_ && !has_copy_number_ && !input_.has_header()) return false;
    for (const std::uint32_t sample : samples)
      (has_mutations_ || !has_copy_number_ ? file_.calls[sample].is_sequenced : file_.calls[sample].is_in_copy_list) =
          true;
    input_.finish("samples with their genes");
    return true;
  }

 private:
  void read_genes(SampleCalls& sample_calls, std::size_t first_column) {
    if (auto& genes = sample_calls[EventKind::mutation]; genes.empty() && !has_copy_number_)
      genes.reserve(input_.get_cells().size() - 1);
    const bool may_have_lists = input_.may_contain_lists();
    for (std::size_t column = first_column; column < input_.get_cells().size(); ++column) {
      const std::string_view cell = input_[column];
      if (may_have_lists && may_be_list(cell)) {
        if (add_gene_group(sample_calls, cell)) continue;
        for (const std::string_view name : split_genes(cell)) add_gene(sample_calls, name);
      } else if (!cell.empty()) {
        add_gene(sample_calls, cell);
      }
    }
  }

  void add_gene(SampleCalls& sample_calls, std::string_view name) {
    if (const std::uint32_t gene = input_.get_context().genes.find_literal_name(name); gene != no_number) {
      (file_.options.kind == CallKind::any ? has_mutations_ : has_copy_number_) = true;
      return file_.calls.add_call(input_, sample_calls, file_.get_default_event_kind(), to_gene_id(gene));
    }
    const EventKind kind = strip_copy_number_suffix(name).value_or(file_.get_default_event_kind());
    (is_copy_number(kind) ? has_copy_number_ : has_mutations_) = true;
    const NameTable& names = input_.get_context().genes.get_names();
    const std::size_t known_count = names.size();
    const auto gene = input_.resolve_measured_gene(name);
    if (names.size() > known_count && !input_.has_header() && is_other_value(name))
      reject_gene_cell(file_, name, input_.get_line_number());
    if (gene) file_.calls.add_call(input_, sample_calls, kind, *gene);
  }

  /// CoMEt writes the genes of one copy-number event as one cell: "CDKN2A,CDKN2B,MTAP(D)". Returns false for a plain
  /// list.
  bool add_gene_group(SampleCalls& sample_calls, std::string_view cell) {
    const auto kind = strip_copy_number_suffix(cell);
    if (!kind || !has_gene_columns_ || cell.find_first_of(" ;(") != std::string_view::npos) return false;
    Event event{*kind, {}};
    for (const std::string_view name : split_tokens(cell, ","))
      if (const auto gene = input_.resolve_measured_gene(name)) event.genes.push_back(*gene);
    has_copy_number_ = true;
    file_.calls.add_group_call(input_, sample_calls, file_.calls.register_group_event(std::move(event)));
    return true;
  }

  const CallFile& file_;
  Input& input_;
  bool has_gene_columns_ = false;  ///< If false, one cell may list all the genes of its sample.
  bool has_mutations_ = false;
  bool has_copy_number_ = file_.options.kind != CallKind::any;
};

}  // namespace

bool is_sample_lines_header(const HeadRow& row) {
  const auto keys = std::span{row.keys}.subspan(get_first_named_column(row));
  const auto is_gene_key = [&](const std::string& key) {
    const std::string_view stem = strip_trailing_digits(key);
    if (keys.size() > 2) return stem == "gene" && stem != key;
    return is_in_token_list(stem, columns::gene) ||
           is_in_token_list(stem, "mutatedgenes alteredgenes mutations alterations");
  };
  return keys.size() >= 2 && is_in_token_list(keys[0], columns::sample) &&
         std::ranges::all_of(keys.subspan(1), is_gene_key);
}

bool read_headed_sample_lines(const CallFile& file) {
  Input& input = file.input;
  const auto rows = input.get_head_rows();
  // A file of concatenated tables is read by the reader of its first header.
  const auto is_any_header = [](const HeadRow& row) {
    return is_sample_lines_header(row) || (row.find_column(columns::gene) && row.find_column(columns::sample));
  };
  if (const auto header = std::ranges::find_if(rows, is_any_header);
      header != rows.end() && !is_sample_lines_header(*header))
    return false;
  if (!input.find_header(is_sample_lines_header)) {
    // R's and pandas' default header above numbers belongs to a matrix.
    const auto ends_in_value = [](const HeadRow& row) { return is_matrix_value(row.cells.back()); };
    if (!starts_with_default_header(rows) || std::ranges::any_of(rows.subspan(1), ends_in_value)) return false;
    input.set_header(rows.front());
  }
  return SampleLinesReader{file}.read();
}

bool read_sample_lines(const CallFile& file) { return SampleLinesReader{file}.read(); }

}  // namespace driversweep::io
