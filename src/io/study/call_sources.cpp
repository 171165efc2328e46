#include "io/study/call_sources.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <functional>
#include <ranges>

#include "io/formats/mutations/read_mutations.hpp"

namespace driversweep::io {
namespace {

namespace fs = std::filesystem;

bool is_hidden_entry(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name == "__MACOSX";
}

/// The lower-case extension before any ".gz" or ".bgz".
std::string get_data_extension(const fs::path& path) {
  const fs::path name = to_lower_case(path.filename().string());
  return name.extension() == ".gz" || name.extension() == ".bgz" ? name.stem().extension() : name.extension();
}

/// Returns the innermost directory that holds all the content of `directory`.
fs::path skip_enclosing_directories(fs::path directory) {
  for (std::size_t depth = 0; depth < limits::max_document_depth; ++depth) {
    std::error_code error;
    std::vector<fs::path> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator{directory, error})
      if (!is_hidden_entry(entry.path()) && entries.size() < 2) entries.push_back(entry.path());
    if (entries.size() != 1 || !fs::is_directory(entries.front(), error)) break;
    directory = entries.front();
  }
  return directory;
}

/// The visible files in `directory` and its subdirectories, sorted.
std::vector<std::string> list_files(const fs::path& directory) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry{directory, error}; !error && entry != std::default_sentinel;
       entry.increment(error)) {
    if (is_hidden_entry(entry->path()))
      entry.disable_recursion_pending();
    else if (std::error_code ignored; !entry->is_directory(ignored))
      paths.push_back(entry->path());
    if (paths.size() > limits::max_file_count)
      throw InputError{directory, 0,
                       std::format("the directory exceeds the limit of {} files; give one that holds only the cohort's",
                                   format_with_commas(limits::max_file_count))};
  }
  if (error)
    throw InputError{directory, 0, std::format("cannot be listed: {}; check its permissions", error.message())};
  std::ranges::sort(paths);
  return paths;
}

/// Removes the gene files of GISTIC's peaks, which are read with their all_lesions file.
void remove_peak_gene_files(std::vector<std::string>& paths) {
  std::vector<std::string> gene_paths;
  for (const std::string& path : paths)
    for (const std::string_view prefix : {"amp_genes", "del_genes"})
      if (std::string gene_path = get_peak_gene_path(path, prefix); !gene_path.empty())
        gene_paths.push_back(std::move(gene_path));
  std::erase_if(paths, [&](const std::string& path) { return std::ranges::contains(gene_paths, path); });
}

/// Reads the MAFs and VCFs of a directory or, if it has none, its tables.
void read_sample_directory(LoadContext& context, const Source& source, CallKind kind, Calls& calls) {
  std::vector<std::string> paths = list_files(source.path);
  remove_peak_gene_files(paths);
  const auto has_extension = [](std::string_view extensions) {
    return [extensions](const std::string& path) { return is_in_token_list(get_data_extension(path), extensions); };
  };
  const auto is_auxiliary = [&](const std::string& path) {
    const std::string name = to_lower_case(fs::path{path}.filename().string());
    return has_extension(".tbi .csi .idx .md5 .parcel")(path) ||
           is_in_token_list(name.substr(0, name.find('.')), "readme license manifest annotations");
  };
  if (std::ranges::any_of(paths, [](const std::string& path) { return path.ends_with("/meta_study.txt"); }))
    throw InputError{source.path, 0,
                     "the directory holds cBioPortal studies among other files; give each study's own directory"};
  std::erase_if(paths, is_auxiliary);
  // A BCF is rejected with advice to convert it, unless it has been converted.
  std::erase_if(paths, [all_paths = paths](const std::string& path) {
    const std::string vcf_path = fs::path{path}.replace_extension(".vcf");
    return path.ends_with(".bcf") &&
           (std::ranges::binary_search(all_paths, vcf_path) || std::ranges::binary_search(all_paths, vcf_path + ".gz"));
  });
  const auto is_variant_file = has_extension(".maf .vcf .bcf");
  const auto is_read =
      std::ranges::any_of(paths, is_variant_file) ? is_variant_file : has_extension(".txt .tsv .csv .xlsx");
  context.audit
      .get_warning_counter(source.get_label(),
                           "{file|files} not read: only MAFs and VCFs are, or else .txt, .tsv, .csv and .xlsx")
      .add(std::erase_if(paths, std::not_fn(is_read)));
  if (paths.empty())
    throw InputError{source.path, 0,
                     "the directory has no data_mutations.txt, data_cna.txt, MAFs, VCFs or tables; give a cBioPortal "
                     "study, or a directory of per-sample files"};
  context.audit.get_counter(source.get_label(), "{file|files} in the directory").add(paths.size());
  for (const std::string& path : paths) read_mutations(context, {source.key, path, source.label}, {kind, true}, calls);
}

void read_call_source(LoadContext& context, Source source, CallKind kind, Calls& calls, StudyDirectories& directories) {
  std::error_code error;
  if (has_archive_extension(source.path) && !fs::is_directory(source.path, error)) {
    context.digests.push_back({source.key, source.path, ByteSource{source.path}.finalize_sha256()});
    source.path = context.archives.extract_archive(source.path);
  }
  if (!fs::is_directory(source.path, error)) return read_mutations(context, source, {kind}, calls);
  source.path = skip_enclosing_directories(source.path);
  if (kind != CallKind::any || !read_study_directory(context, source, calls, directories))
    read_sample_directory(context, source, kind, calls);
}

}  // namespace

void read_call_sources(LoadContext& context, const CohortFiles& files, Calls& calls, StudyDirectories& directories) {
  const auto read_paths = [&](const std::string& key, std::vector<std::string> paths, CallKind kind) {
    constexpr std::size_t max_label_count = 3;  // More files share one label, which keeps the audit short.
    remove_peak_gene_files(paths);
    for (Source& source : make_sources(key, paths)) {
      if (paths.size() > max_label_count)
        source.label = std::format("{}, {} files", key, format_with_commas(paths.size()));
      read_call_source(context, std::move(source), kind, calls, directories);
    }
  };
  read_paths("cohort.mutations", files.mutations, CallKind::any);
  read_paths("cohort.copy_number", files.copy_number, CallKind::copy_number);
}

}  // namespace driversweep::io
