#include <format>
#include <map>
#include <utility>

#include "io/formats/gene_cells.hpp"
#include "io/formats/mutations/row_samples.hpp"
#include "io/formats/mutations/table_records.hpp"
#include "io/formats/mutations/variant_classes.hpp"

namespace driversweep::io {
namespace {

void for_each_gene(std::string_view cell, const auto& visit) {
  if (!may_be_list(cell)) return visit(cell);
  for (const std::string_view name : split_symbols(cell)) visit(name);
}

/// Turns the rows of a table of mutations or fusions into calls.
class MutationTable {
 public:
  explicit MutationTable(const CallFile& file)
      : file_{file}, input_{file.input}, calls_{file.calls}, columns_{find_table_columns(file)} {
    ++calls_.maf_count;
  }

  [[nodiscard]] bool has_class_column() const { return columns_.variant_class != absent_column; }

  void read() {
    input_.set_comment_handler([this](const Cells& cells) { samples_.read_sequenced_samples(cells); });
    samples_.mark_file_sample();
    while (input_.read_next_row()) read_row();
    for (auto& [key, genes] : named_fusions_) add_fusion(calls_[key.first], std::move(genes));
    for (const auto [sample, first_index] : first_record_indices_)
      merge_transcript_records(calls_[sample].records, first_index);
    const TableFormat& format = *columns_.format;
    // COSMIC and ICGC leave the consequence of many rows unknown.
    if (nonstandard_row_count_ > recognized_row_count_ && !format.has_transcript_rows &&
        (!calls_.filter.has_custom_classes() || recognized_row_count_ == 0))
      input_.reject_file(std::format(
          "the column {} holds classifications that are not known, such as \"{}\"; list those that count in "
          "cohort.classes",
          sanitize_text(input_.get_header()[columns_.variant_class]), sanitize_text(first_nonstandard_class_)));
    if (!has_class_column() && columns_.protein_change == absent_column && !format.is_fusion_table &&
        input_.get_header().cells.size() > 2 && file_.options.kind == CallKind::any)
      input_.get_warning_counter("{row counts|rows count} even if silent: no column has classes or protein changes")
          .add(input_.get_line_counts().row_count);
    // A tumour with no mutation has a table with no rows.
    input_.finish(format.name, has_class_column() || format.is_fusion_table);
  }

 private:
  /// Concatenated files may have different column orders.
  bool consume_new_header() {
    HeadRow row = input_.get_full_row();
    if (find_table_format(row) == nullptr) return false;
    input_.set_repeated_header(std::move(row));
    columns_ = find_table_columns(file_);
    ++calls_.maf_count;
    return true;
  }

  /// ANNOVAR classifies exonic changes in one column, and splicing and non-coding ones in another. Without a class, a
  /// row counts unless its protein change is silent; the result is then empty.
  [[nodiscard]] std::string_view get_class_cell() const {
    if (!has_class_column())
      return classify_protein_change(input_[columns_.protein_change]) == "Silent" ? "Silent" : "";
    const std::string_view cell = input_[columns_.variant_class];
    return columns_.region != absent_column && is_missing(cell) ? input_[columns_.region] : cell;
  }

  Rejection find_rejection() {
    CallFilter& filter = calls_.filter;
    Rejection rejection = Rejection::none;
    if (columns_.mutation_status != absent_column)
      rejection = filter.check_mutation_status(input_[columns_.mutation_status]);
    if (rejection == Rejection::none && columns_.validation_status != absent_column)
      rejection = filter.check_validation_status(input_[columns_.validation_status]);
    if (rejection == Rejection::none && columns_.filter != absent_column)
      rejection = filter.check_filter(input_[columns_.filter]);
    const std::string_view zygosity = get_table_cell(input_, columns_, columns_.zygosity, "ZYG");
    return rejection == Rejection::none && !zygosity.empty() && zygosity == "HOMREF" ? Rejection::germline : rejection;
  }

  void read_row() {
    const std::string_view class_cell = get_class_cell();
    const Classification variant =
        has_class_column() || !class_cell.empty() ? calls_.filter.classify_variant(class_cell) : Classification{};
    const bool may_be_header = has_class_column()
                                   ? variant.status == ClassStatus::nonstandard
                                   : equals_ignore_case(input_[columns_.gene], input_.get_header()[columns_.sample]);
    if (may_be_header && consume_new_header()) return;
    if (columns_.required_width == input_.get_header().width) input_.require_unsplit_names(columns_.required_width);
    if (columns_.partner == absent_column) input_.require_columns(columns_.required_width);
    const std::uint32_t sample = samples_.resolve_row_sample();
    if (sample == no_number) return;
    if (variant.status == ClassStatus::nonstandard) return count_nonstandard_class(class_cell);
    ++recognized_row_count_;
    const bool is_counted = variant.status == ClassStatus::counted;
    if (!is_counted) dropped_counter_.add_class(variant.status, class_cell);
    if (const Rejection rejection = find_rejection(); rejection != Rejection::none) {
      if (!is_counted) return;
      ++calls_.rejected_count;
      return dropped_counter_.add_rejection(rejection, input_[columns_.filter]);
    }
    if (columns_.format->is_fusion_table) return read_fusion(sample);
    // A silent record among records without classes would make them look classified.
    read_mutation(sample, has_class_column() ? variant.variant_class : VariantClass::unknown, is_counted);
  }

  /// Xena gives a sample without mutations one row with no gene and no class.
  void count_nonstandard_class(std::string_view cell) {
    if (is_missing(cell) && is_missing(input_[columns_.gene])) return input_.get_counter("dropped: no name").add();
    if (nonstandard_row_count_++ == 0) first_nonstandard_class_ = cell;
    dropped_counter_.add_class(ClassStatus::nonstandard, cell);
  }

  void read_mutation(std::uint32_t sample, VariantClass variant_class, bool is_counted) {
    SampleCalls& sample_calls = calls_[sample];
    Mutation record{.variant_class = variant_class, .chromosome = parse_chromosome(input_[columns_.chromosome])};
    const bool is_point_mutation = file_.options.kind == CallKind::any;
    const bool is_recorded = is_counted || (variant_class == VariantClass::silent && is_point_mutation);
    if (calls_.keeps_records && is_recorded) {
      parse_coordinates(input_, columns_, record);
      if (columns_.format->has_transcript_rows) first_record_indices_.try_emplace(sample, sample_calls.records.size());
    }
    const std::string_view symbol = get_table_cell(input_, columns_, absent_column, "SYMBOL");
    const std::uint32_t gene =
        input_.get_context().genes.find_literal_name(symbol.empty() ? input_[columns_.gene] : symbol);
    if (gene != no_number && is_point_mutation)
      return calls_.add_variant(input_, sample_calls, to_gene_id(gene), record, is_counted);
    const std::size_t id_column =
        is_counted || (is_recorded && calls_.keeps_records) ? columns_.gene_id : absent_column;
    add_gene_cell(symbol.empty() ? input_.get_gene_cell(columns_.gene, id_column) : symbol, sample_calls, record,
                  is_counted);
  }

  /// `cell` may be a new name, a list, or a gene with a copy-number mark.
  void add_gene_cell(std::string_view cell, SampleCalls& sample_calls, const Mutation& record, bool is_counted) {
    for_each_gene(cell, [&](std::string_view name) {
      // COSMIC appends the id of an alternative transcript.
      name = name.substr(0, name.find("_ENST0"));
      const EventKind kind = strip_copy_number_suffix(name).value_or(file_.get_default_event_kind());
      if (kind == EventKind::mutation) return calls_.add_variant(input_, sample_calls, name, record, is_counted);
      const auto gene = is_counted ? input_.resolve_measured_gene(name) : std::nullopt;
      if (!gene) return;
      input_.get_context().record_chromosome(*gene, record.chromosome);
      calls_.add_call(input_, sample_calls, kind, *gene);
    });
  }

  /// cBioPortal's data_fusions.txt has one row for each partner, which the fusion's name links.
  void read_fusion(std::uint32_t sample) {
    Genes partners;
    const bool is_named = !is_missing(input_[columns_.fusion_name]);
    Genes& genes = is_named ? named_fusions_[{sample, std::string{input_[columns_.fusion_name]}}] : partners;
    const auto add_partner = [&](std::string_view name) {
      if (const auto gene = input_.resolve_measured_gene(name)) genes.push_back(*gene);
    };
    for (const std::string_view cell :
         {input_.get_gene_cell(columns_.gene, columns_.gene_id), input_[columns_.partner]})
      if (!cell.empty()) for_each_gene(cell, add_partner);
    add_fusion(calls_[sample], std::move(partners));
  }

  void add_fusion(SampleCalls& sample_calls, Genes genes) {
    if (!genes.empty())
      calls_.add_group_call(input_, sample_calls, calls_.register_group_event({EventKind::fusion, std::move(genes)}));
  }

  const CallFile& file_;
  Input& input_;
  Calls& calls_;
  TableColumns columns_;
  RowSamples samples_{file_, columns_};
  std::map<std::pair<std::uint32_t, std::string>, Genes> named_fusions_;  ///< By sample and fusion name.
  /// By sample: the index of its first record from this file.
  std::map<std::uint32_t, std::size_t> first_record_indices_;
  std::size_t recognized_row_count_ = 0;
  std::size_t nonstandard_row_count_ = 0;
  std::string first_nonstandard_class_;
  DroppedCallCounter dropped_counter_{input_};
};

}  // namespace

bool read_alteration_table(const CallFile& file) {
  if (!file.input.find_header([](const HeadRow& row) { return find_table_format(row) != nullptr; })) return false;
  if (has_shifted_class_column(file.input)) file.input.allow_row_names();
  MutationTable table{file};
  const TableFormat& format = *find_table_format(file.input.get_header());
  if (!format.class_keys.empty() || format.is_fusion_table || !read_call_table(file, table.has_class_column()))
    table.read();
  return true;
}

}  // namespace driversweep::io
