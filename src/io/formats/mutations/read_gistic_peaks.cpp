#include <filesystem>
#include <format>
#include <map>
#include <ranges>
#include <utility>

#include "io/formats/mutations/call_file.hpp"

namespace driversweep::io {
namespace {

/// Maps a wide peak, such as "chr1:47516423-47533836", to its genes.
using PeakGenes = std::map<std::string, Genes, std::less<>>;

bool is_peak_boundary_row(const HeadRow& row) { return row.keys[0] == "widepeakboundaries"; }

/// Each column is a peak: its cytoband, q values and boundaries, then its genes.
PeakGenes read_peak_genes(const CallFile& file, std::string_view file_prefix) {
  const std::string path = get_peak_gene_path(file.source.path, file_prefix);
  if (std::error_code error; !std::filesystem::exists(path, error))
    file.input.reject_file(std::format(
        "GISTIC's peaks need their genes; keep the names all_lesions.conf_XX.txt and {}.conf_XX.txt, in one directory",
        file_prefix));
  Input input{file.input.get_context(),
              {file.source.key, path, std::format("{}, {}", file.source.get_label(), file_prefix)},
              is_peak_boundary_row,
              SpaceHandling::are_text};
  if (!input.find_header(is_peak_boundary_row))
    input.reject_file("there is no row \"wide peak boundaries\"; give the file as GISTIC wrote it");
  input.set_header(input.get_header());  // The rows above the boundaries are never genes.
  PeakGenes peaks;
  const auto boundaries = input.get_header().cells | std::views::drop(1);
  for (const std::string& peak : boundaries) peaks[peak];
  std::size_t member_count = 0;
  while (input.read_next_row()) {
    for (const auto& [index, peak] : std::views::enumerate(boundaries)) {
      std::string_view name = input[static_cast<std::size_t>(index) + 1];
      // A peak without genes lists the nearest one in brackets.
      if (name.starts_with('[') && name.ends_with(']')) name = name.substr(1, name.size() - 2);
      if (name.empty()) continue;
      input.check_limit(++member_count, limits::max_edge_count, "genes in sets");
      if (const auto gene = input.resolve_measured_gene(name)) peaks[peak].push_back(*gene);
    }
  }
  input.finish("genes of GISTIC peaks");
  return peaks;
}

}  // namespace

std::string get_peak_gene_path(const std::string& path, std::string_view file_prefix) {
  constexpr std::string_view lesion_prefix = "all_lesions";
  const std::size_t position = path.find(lesion_prefix, path.rfind('/') + 1);
  return position == std::string::npos ? "" : std::string{path}.replace(position, lesion_prefix.size(), file_prefix);
}

bool read_gistic_peaks(const CallFile& file) {
  Input& input = file.input;
  if (std::ranges::any_of(input.get_head_rows(), is_peak_boundary_row))
    input.reject_file(
        "the file lists the genes of GISTIC's peaks, but no samples; give the all_lesions file beside it");
  if (!input.find_header([](const HeadRow& row) {
        return row.find_column("widepeaklimits") && row.find_column("amplitudethreshold");
      }))
    return false;
  const std::size_t name_column = input.find_named_column("Unique Name");
  const std::size_t cytoband_column = input.find_named_column("Descriptor");
  const std::size_t limits_column = input.find_named_column("Wide Peak Limits");
  const std::size_t column_count = input.get_header().cells.size();
  std::vector<std::pair<std::size_t, std::uint32_t>> sample_columns;
  for (std::size_t column = input.find_named_column("Amplitude Threshold") + 1; column < column_count; ++column) {
    const auto sample = input.resolve_sample(input.get_header()[column]);
    if (!sample) continue;
    sample_columns.emplace_back(column, *sample);
    file.calls[*sample].is_in_copy_matrix = true;
  }
  std::map<EventKind, PeakGenes> peak_genes;
  Counter& shallow_counter = input.get_counter("{value does|values do} not count: shallow gain or loss");
  while (input.read_next_row()) {
    input.require_columns(column_count);
    const std::string name = to_column_key(input[name_column]);
    if (name.ends_with("cnvalues")) {
      input.get_counter("{row|rows} skipped: continuous copy number").add();
      continue;
    }
    if (!name.starts_with("amp") && !name.starts_with("del"))
      input.reject_row("the peak is neither an amplification nor a deletion; give the file as GISTIC wrote it");
    const EventKind kind = name.starts_with("amp") ? EventKind::amplification : EventKind::deletion;
    if (!peak_genes.contains(kind))
      peak_genes[kind] = read_peak_genes(file, kind == EventKind::amplification ? "amp_genes" : "del_genes");
    const std::string_view peak_limits = input[limits_column].substr(0, input[limits_column].find('('));
    const auto genes = peak_genes[kind].find(peak_limits);
    if (genes == peak_genes[kind].end())
      input.reject_row(std::format("the peak {} is not in its gene file; use the files of one GISTIC run",
                                   sanitize_text(peak_limits)));
    const Chromosome chromosome = parse_chromosome(peak_limits);
    for (const GeneId gene : genes->second) input.get_context().record_chromosome(gene, chromosome);
    const std::uint32_t event_index =
        file.calls.register_group_event({kind, genes->second, chromosome, sanitize_text(input[cytoband_column])});
    for (const auto& [column, sample] : sample_columns) {
      const double level = input.get_number(column).value_or(0);
      if (level == 2)
        file.calls.add_group_call(input, file.calls[sample], event_index);
      else if (level == 1)
        shallow_counter.add();
      else if (level != 0)
        input.reject_row(
            std::format("{} in column {} is not one of GISTIC's levels 0, 1 and 2; give the file as GISTIC wrote it",
                        level, column + 1));
    }
  }
  input.finish("GISTIC peaks");
  return true;
}

}  // namespace driversweep::io
