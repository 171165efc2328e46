#include "io/study/study_directory.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <format>
#include <ranges>

#include "core/format.hpp"
#include "io/formats/mutations/read_mutations.hpp"

namespace driversweep::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* directory_key = "cohort.mutations";

enum class FileRole : std::uint8_t {
  ignored,
  mutations,
  copy_number,
  long_copy_number,
  fusions,
  panel,
  panel_matrix,
  samples,
  patients
};

/// A file type: its `datatype` values in a meta file, and its default file names.
struct FileKind {
  FileRole role;
  std::string_view datatypes;
  std::string_view names;
  std::string_view label;
};

constexpr std::array<FileKind, 7> file_kinds{{
    {FileRole::mutations, "MAF", "data_mutations data_mutations_extended", "mutations"},
    {FileRole::copy_number, "DISCRETE", "data_cna", "copy number"},
    {FileRole::long_copy_number, "DISCRETE_LONG", "data_cna_long data_cna_discrete_long", "copy number"},
    {FileRole::fusions, "FUSION SV", "data_fusions data_sv", "fusions"},
    {FileRole::panel_matrix, "GENE_PANEL_MATRIX", "data_gene_matrix data_gene_panel_matrix", "panels"},
    {FileRole::samples, "SAMPLE_ATTRIBUTES", "data_clinical_sample", "clinical samples"},
    {FileRole::patients, "PATIENT_ATTRIBUTES", "data_clinical_patient", "clinical patients"},
}};

using Fields = std::map<std::string, std::string, std::less<>>;

/// The `key: value` lines of a meta file, a case list or a panel.
Fields read_fields(LoadContext& context, const fs::path& path) {
  LineReader lines{path};
  lines.reject_unsupported_formats();
  Fields fields;
  for (std::size_t line_number = 1; !lines.peek_bytes(1).empty(); ++line_number) {
    const std::string_view line = lines.peek_line(0, line_number);
    if (const std::size_t colon_position = line.find(':'); colon_position != std::string_view::npos)
      fields[to_lower_case(trim_whitespace(line.substr(0, colon_position)))] =
          trim_whitespace(line.substr(colon_position + 1));
    lines.skip_bytes(line.size() + 1);
  }
  context.digests.push_back({directory_key, path, lines.finalize_sha256()});
  return fields;
}

/// Returns the numbers in `dictionary` of the names in `field`.
std::vector<std::uint32_t> resolve_field_names(const fs::path& path, std::string_view field,
                                               NameDictionary& dictionary) {
  std::vector<std::uint32_t> numbers;
  try {
    for (const std::string_view name : split_tokens(field, field.find('\t') == std::string_view::npos ? " ," : "\t"))
      if (const auto [number, status] = dictionary.look_up(name); status < NameStatus::normal_tissue)
        numbers.push_back(number);
  } catch (const InputError& error) {
    throw InputError{path, 0, error.what()};
  }
  return numbers;
}

FileRole get_role_from_name(const std::string& name) {
  const std::string stem = to_lower_case(name.substr(0, name.find('.')));
  for (const FileKind& kind : file_kinds)
    if (is_in_token_list(stem, kind.names)) return kind.role;
  return stem.find("gene_panel") != std::string::npos ? FileRole::panel : FileRole::ignored;
}

FileRole get_role_from_metadata(Fields& metadata) {
  // Other kinds of data share these datatypes: uncalled mutations, and discrete expression.
  const std::string& type = metadata["genetic_alteration_type"];
  if (type == "MUTATION_UNCALLED" || (metadata["datatype"] == "DISCRETE" && type != "COPY_NUMBER_ALTERATION"))
    return FileRole::ignored;
  for (const FileKind& kind : file_kinds)
    if (is_in_token_list(metadata["datatype"], kind.datatypes)) return kind.role;
  return FileRole::ignored;
}

struct StudyFiles {
  std::map<std::string, FileRole> roles;   ///< By file name.
  std::map<FileRole, std::string> panels;  ///< The `gene_panel` that a meta file gives for all samples of its profile.
  bool has_meta_files = false;
};

/// A meta file takes precedence over the default file names.
StudyFiles find_study_files(LoadContext& context, const fs::path& directory) {
  StudyFiles files;
  auto& roles = files.roles;
  std::vector<std::string> meta_files;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator{directory, error}) {
    const std::string name = entry.path().filename();
    const std::string lower_case_name = to_lower_case(name);
    if (!entry.is_regular_file(error) || name.starts_with('.') || lower_case_name.ends_with(".html")) continue;
    if (lower_case_name.starts_with("meta_") ||
        (lower_case_name.contains("_meta_") && lower_case_name.ends_with(".txt")))
      meta_files.push_back(name);
    else if (!lower_case_name.starts_with("license") && !lower_case_name.starts_with("readme"))
      roles[name] = get_role_from_name(name);
  }
  std::ranges::sort(meta_files);
  for (const std::string& name : meta_files) {
    Fields metadata = read_fields(context, directory / name);
    const std::string& data_file_name = metadata["data_filename"];
    const FileRole role = get_role_from_metadata(metadata);
    files.has_meta_files = true;
    if (!metadata["gene_panel"].empty() && (role == FileRole::mutations || role == FileRole::copy_number))
      files.panels[role] = metadata["gene_panel"];
    if (const auto file = roles.find(roles.contains(data_file_name) ? data_file_name : data_file_name + ".gz");
        file != roles.end())
      file->second = role;
    else if (role != FileRole::ignored)
      throw InputError{directory / name, 0,
                       "its data file \"" + sanitize_text(data_file_name) +
                           "\" is not in the directory; restore it, or remove this file"};
  }
  return files;
}

/// Returns the path of case_lists/cases_`name`.txt or, failing that, of the list whose stable_id ends in "_`name`".
std::optional<fs::path> find_case_list(LoadContext& context, const fs::path& directory, std::string_view name) {
  std::error_code error;
  if (fs::path path = directory / std::format("case_lists/cases_{}.txt", name); fs::is_regular_file(path, error))
    return path;
  std::optional<fs::path> match;
  for (const fs::directory_entry& entry : fs::directory_iterator{directory / "case_lists", error}) {
    if (!entry.is_regular_file(error) || entry.path().filename().string().starts_with('.')) continue;
    Fields fields = read_fields(context, entry.path());
    context.digests.pop_back();  // Only the list that is used is an input.
    const bool is_match = fields["stable_id"] == std::format("{}_{}", fields["cancer_study_identifier"], name);
    if (is_match && (!match || entry.path() < *match)) match = entry.path();
  }
  return match;
}

/// Returns the samples of the case list `name`, such as "sequenced"; empty if the study has no such list.
std::vector<std::uint32_t> read_case_list(LoadContext& context, const Source& source, std::string_view name) {
  const auto path = find_case_list(context, source.path, name);
  if (!path) return {};
  auto samples = resolve_field_names(*path, read_fields(context, *path)["case_list_ids"], context.samples);
  context.audit.get_counter(source.get_label(), std::format("{{sample|samples}} in the case list {}", name))
      .add(samples.size());
  return samples;
}

/// Replaces each word of a file name that is not one of cBioPortal's by "*", since it may identify a patient.
std::string mask_file_name(const std::string& name) {
  constexpr std::string_view known_words =
      "data mrna mirna rna seq v2 rsem rpkm fpkm tpm expression median all sample samples zscores ref diploid normal "
      "agilent microarray u133 methylation hm27 hm450 merged rppa protein quantification log2 linear cna armlevel hg18 "
      "hg19 hg38 seg gistic genes amp del mutsig timeline treatment status specimen clinical supp mutations uncalled "
      "mutational signatures resource definition patient txt tsv gz";
  const std::string lower_case_name = to_lower_case(name);
  std::vector<std::string_view> words = split_tokens(lower_case_name, "_.");
  std::ranges::replace_if(words, [&](std::string_view word) { return !is_in_token_list(word, known_words); }, "*");
  words.erase(std::ranges::unique(words).begin(), words.end());
  return join(words, "_");
}

/// Assigns `panel` to the samples that have calls now and are not in `was_assayed`.
void assign_panel(const std::string& panel, const std::vector<bool>& was_assayed, Calls& calls, Panels& panels) {
  auto& assay = panels.assays.emplace_back();
  for (std::uint32_t sample = 0; sample < calls.size(); ++sample)
    if (calls[sample].is_assayed() && (sample >= was_assayed.size() || !was_assayed[sample])) assay[sample] = panel;
}

void read_panel(LoadContext& context, const fs::path& path, Panels& panels) {
  Fields fields = read_fields(context, path);
  for (const std::uint32_t gene : resolve_field_names(path, fields["gene_list"], context.genes))
    panels.genes[fields["stable_id"]].push_back(to_gene_id(gene));
}

/// A sample with a mutation panel counts as sequenced, even if it has no calls.
void read_panel_matrix(LoadContext& context, const Source& source, Calls& calls, Panels& panels) {
  for (const std::string_view assay : {"mutations", "cna gistic"}) {
    auto names = read_sample_column(context, source, assay);
    std::erase_if(names, [](const auto& entry) { return is_missing(entry.second); });
    if (assay == "mutations")
      for (const auto& entry : names) calls[entry.first].is_sequenced = true;
    panels.assays.push_back(std::move(names));
  }
}

void read_sample_table(LoadContext& context, const Source& source, bool has_panel_matrix,
                       StudyDirectories& directories) {
  directories.sample_tables.push_back(source);
  for (const auto& [sample, patient] : read_sample_column(context, source, "patientid"))
    for (const std::uint32_t number : resolve_field_names(source.path, patient + '\t', context.samples))
      directories.patient_by_sample[sample] = number;
  if (!has_panel_matrix)
    directories.panels.assays.push_back(read_sample_column(context, source, "genepanel seqassayid"));
}

}  // namespace

bool read_study_directory(LoadContext& context, const Source& source, Calls& calls, StudyDirectories& directories) {
  const StudyFiles files = find_study_files(context, source.path);
  const auto has_role = [&](FileRole role) { return std::ranges::contains(files.roles | std::views::values, role); };
  if (!has_role(FileRole::mutations) && !has_role(FileRole::copy_number) && !has_role(FileRole::long_copy_number)) {
    if (!files.has_meta_files) return false;
    throw InputError{
        source.path, 0,
        "the study has no mutations or discrete copy number; give one that has data_mutations.txt or data_cna.txt"};
  }
  std::vector<bool> was_assayed(calls.size());
  for (std::uint32_t sample = 0; sample < calls.size(); ++sample) was_assayed[sample] = calls[sample].is_assayed();
  for (const auto& [name, role] : files.roles) {
    const auto* kind = std::ranges::find(file_kinds, role, &FileKind::role);
    const Source file{source.key, fs::path{source.path} / name,
                      kind == file_kinds.end() ? "" : std::format("{}, {}", source.get_label(), kind->label)};
    if (role == FileRole::mutations || role == FileRole::fusions) read_mutations(context, file, {CallKind::any}, calls);
    if (role == FileRole::copy_number || role == FileRole::long_copy_number)
      read_mutations(context, file, {CallKind::gistic}, calls);
    if (role == FileRole::panel) read_panel(context, file.path, directories.panels);
    if (role == FileRole::panel_matrix) read_panel_matrix(context, file, calls, directories.panels);
    if (role == FileRole::samples) read_sample_table(context, file, has_role(FileRole::panel_matrix), directories);
    if (role == FileRole::patients) directories.patient_tables.push_back(file);
    if (role == FileRole::ignored)
      context.audit.get_counter(source.get_label(), "{file|files} not read").add(mask_file_name(name));
  }
  if (has_role(FileRole::mutations))
    for (const std::uint32_t sample : read_case_list(context, source, "sequenced")) calls[sample].is_sequenced = true;
  // A long-format table may omit zero values, and therefore assayed samples without alterations.
  if (has_role(FileRole::long_copy_number))
    for (const std::uint32_t sample : read_case_list(context, source, "cna")) calls[sample].is_in_copy_matrix = true;
  if (!has_role(FileRole::panel_matrix))
    for (const std::string& panel : files.panels | std::views::values)
      assign_panel(panel, was_assayed, calls, directories.panels);
  return true;
}

}  // namespace driversweep::io
