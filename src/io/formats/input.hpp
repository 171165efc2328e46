#pragma once

#include <array>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "driversweep/core/error.hpp"
#include "driversweep/core/study.hpp"
#include "io/containers/extracted_archives.hpp"
#include "io/formats/loci.hpp"
#include "io/study/audit.hpp"
#include "io/study/name_dictionary.hpp"
#include "io/text/table_reader.hpp"

namespace driversweep::io {

/// Common header keys of each column, in descending priority.
namespace columns {
inline constexpr std::string_view gene =
    "hugosymbol genesymbol hgncsymbol approvedsymbol officialsymbol symbol genename preferredname gene hugo genes "
    "genesymbols symbols genelist mutatedgene alteredgene generefgene";
inline constexpr std::string_view sample =
    "tumorsamplebarcode tumoursamplebarcode sampleid sample samplename samplebarcode sampleidentifier samples "
    "patientid patient bcrpatientbarcode patientbarcode casesubmitterid casessubmitterid submitterid caseid case "
    "barcode "
    "tumorsample tumorid tumourid patients donorid icgcdonorid donor subjectid subject individualid participantid "
    "modelid depmapid";
inline constexpr std::string_view patient =
    "patientid bcrpatientbarcode patientbarcode patient casesubmitterid casessubmitterid caseid donorid subjectid "
    "individualid "
    "participantid";
inline constexpr std::string_view gene_id = "entrezgeneid entrezid ensemblgeneid";
inline constexpr std::string_view rna = "mirna mirnaid mirnas microrna lncrna lncrnaid lncrnas";
}  // namespace columns

/// State shared by the readers of one study. Until the last file is read, a GeneId is the gene's number in `genes`.
struct LoadContext {
  LoadContext() = default;
  LoadContext(const LoadContext&) = delete;
  LoadContext& operator=(const LoadContext&) = delete;

  Aliases aliases;
  NameDictionary genes{"gene", [this](std::string_view text) { return normalize_gene_name(text, aliases); }};
  NameDictionary samples{"sample", normalize_sample_name};
  Audit audit;
  std::vector<InputDigest> digests;
  std::map<std::string, std::string> first_keys;  ///< For each path, the key under which it was first read.
  std::vector<Chromosome> gene_chromosomes;       ///< By gene number; may be shorter than `genes`.
  std::unordered_map<std::uint32_t, std::string> patient_names;  ///< By sample number.

  NameTable located_names;  ///< Gene cells of rows that do not count, which must not add genes to the study.
  std::vector<Chromosome> located_chromosomes;  ///< Parallel to `located_names`.
  ExtractedArchives archives;

  [[gnu::always_inline]] void record_chromosome(GeneId gene, Chromosome chromosome) {
    if (chromosome == 0) return;
    if (to_index(gene) >= gene_chromosomes.size()) gene_chromosomes.resize(2 * genes.get_names().size());
    merge_chromosome(gene_chromosomes[to_index(gene)], chromosome);
  }
  void record_chromosome(std::string_view gene_name, Chromosome chromosome);

  /// Whether `name` is a gene of an input read so far, of the aliases, or of nearly every study.
  [[nodiscard]] bool is_known_gene(std::string_view name) const;

  /// The bytewise smallest `name` is retained, so the result is independent of row order.
  void record_patient(std::uint32_t sample, std::string_view name) {
    if (is_missing(name)) return;
    std::string& stored = patient_names[sample];
    if (stored.empty() || name < stored) stored = name;
  }
};

/// A file to read.
struct Source {
  std::string key;  ///< The sweep key that specified the file.
  std::string path;
  /// Name in the audit; defaults to `key`. Never the file's name, which may identify a patient.
  std::string label{};

  [[nodiscard]] const std::string& get_label() const { return label.empty() ? key : label; }
};

/// The files of one key, labelled "KEY, file 2" where there are several.
[[nodiscard]] std::vector<Source> make_sources(const std::string& key, std::span<const std::string> paths);

/// Opens `source`. Of a workbook with several sheets, opens the only one with a first row that satisfies
/// `is_format_row`, such as the header of the expected format; rejects the workbook if there is no such single sheet.
[[nodiscard]] LineReader open_source(LoadContext& context, const Source& source, const RowPredicate& is_format_row);

/// A table reader that resolves names in the study's dictionaries and records row counts in the audit.
class Input : public TableReader {
 public:
  /// `is_format_row` is as for open_source.
  Input(LoadContext& context, const Source& source, const RowPredicate& is_format_row = {},
        SpaceHandling spaces = SpaceHandling::separate)
      : Input{context, source, open_source(context, source, is_format_row), spaces} {}
  Input(LoadContext& context, const Source& source, LineReader lines, SpaceHandling spaces)
      : TableReader{std::move(lines), spaces}, context_{context}, key_{source.key}, label_{source.get_label()} {}
  /// For a format that is read with read_next_line().
  Input(LoadContext& context, const Source& source, LineReader lines)
      : TableReader{std::move(lines)}, context_{context}, key_{source.key}, label_{source.get_label()} {}

  [[nodiscard]] LoadContext& get_context() const { return context_; }
  Counter& get_counter(std::string_view item) { return context_.audit.get_counter(label_, item); }
  Counter& get_warning_counter(std::string_view item) { return context_.audit.get_warning_counter(label_, item); }

  /// Returns the number and status of `text`, without updating the audit.
  [[gnu::always_inline]] NameDictionary::Entry look_up_name(NameDictionary& dictionary, std::string_view text) {
    try {
      return dictionary.look_up(text);
    } catch (const InputError& error) {
      reject_row(error.what());
    }
  }

  /// Returns the number of `text`, or `no_number` for a dropped name, which is counted in the audit.
  [[gnu::always_inline]] std::uint32_t resolve_number(NameDictionary& dictionary, std::string_view text,
                                                      bool accept_placeholders = true) {
    const auto [number, status] =
        may_be_date_serial(text) ? look_up_serial(dictionary, text) : look_up_name(dictionary, text);
    const bool is_retained = status == NameStatus::retained ||
                             (status == NameStatus::placeholder && accept_placeholders) ||
                             record_name_status(status, text);
    return is_retained ? number : no_number;
  }
  /// Like resolve_number, with nullopt for a dropped name.
  std::optional<std::uint32_t> resolve_name(NameDictionary& dictionary, std::string_view text,
                                            bool accept_placeholders = true) {
    const std::uint32_t number = resolve_number(dictionary, text, accept_placeholders);
    return number == no_number ? std::nullopt : std::optional{number};
  }

  /// Resolves a gene of a network or list, where "NA" is a valid name.
  std::optional<GeneId> resolve_gene(std::string_view text) {
    return to_optional_gene(resolve_name(context_.genes, text));
  }
  /// Resolves a gene of a mutation or measurement table, where "NA" and "Unknown" are missing values.
  std::optional<GeneId> resolve_measured_gene(std::string_view text) {
    return to_optional_gene(resolve_name(context_.genes, text, false));
  }
  /// Returns the cell in `symbol_column`, or that in `id_column` if only the id, through the aliases, names a gene.
  std::string_view get_gene_cell(std::size_t symbol_column, std::size_t id_column) {
    const std::string_view id = (*this)[id_column];
    return id.empty() || context_.aliases.empty() ? (*this)[symbol_column]
                                                  : choose_gene_name((*this)[symbol_column], id);
  }
  /// Returns the number of a tumour sample.
  std::optional<std::uint32_t> resolve_sample(std::string_view text) { return resolve_name(context_.samples, text); }

  /// Rejects the file if `count > limit`; `description` names the counted items.
  void check_limit(std::size_t count, std::size_t limit, std::string_view description) const {
    if (count > limit) throw_limit_error(limit, description);
  }

  /// Records the digest and the number of rows read as `format`. Rejects a file with no rows unless `may_be_empty`.
  /// `format` is program text; `column_names`, from the file, become the entry's examples.
  void finish(std::string_view format, bool may_be_empty = false,
              std::initializer_list<std::string_view> column_names = {});
  /// Rejects a file that no reader recognised, with its first line and the `supported_formats`.
  [[noreturn]] void reject_format(std::string_view reason, std::string_view supported_formats) const;
  /// Records only the digest, for a metadata file.
  void record_digest();

 private:
  static std::optional<GeneId> to_optional_gene(std::optional<std::uint32_t> number) {
    return number ? std::optional{to_gene_id(*number)} : std::nullopt;
  }
  std::string_view choose_gene_name(std::string_view symbol, std::string_view id);
  /// Treats a date serial number as a gene name only in a column of symbols, since Entrez ids and indices are also
  /// numeric.
  NameDictionary::Entry look_up_serial(NameDictionary& dictionary, std::string_view text);
  [[nodiscard]] bool is_in_symbol_column(std::string_view text) const;
  /// Counts `status` in the audit and returns whether the name is retained.
  bool record_name_status(NameStatus status, std::string_view text);
  [[noreturn]] void throw_limit_error(std::size_t limit, std::string_view description) const;

  LoadContext& context_;
  std::string key_;
  std::string label_;
  std::array<Counter*, static_cast<std::size_t>(NameStatus::ambiguous_date) + 1> status_counters_{};
};

}  // namespace driversweep::io
