#include "io/formats/mutations/read_mutations.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <ranges>
#include <utility>

#include "io/formats/gene_cells.hpp"
#include "io/formats/mutations/call_file.hpp"
#include "io/formats/mutations/call_values.hpp"
#include "io/formats/mutations/table_formats.hpp"

namespace driversweep::io {
namespace {

/// Formats with a header come first: the headerless one must never claim their files.
constexpr std::array call_readers{read_gistic_peaks, read_headed_sample_lines, read_alteration_table, read_call_matrix,
                                  read_sample_lines};

constexpr std::string_view supported_call_formats =
    "MAF; VCF annotated by VEP or SnpEff; the tables of VEP, ANNOVAR, ICGC, COSMIC, DepMap and Xena; fusions; GISTIC "
    "peaks; a table with the columns sample and gene; a matrix of genes and samples; and one sample with its genes a "
    "line";

/// Whether `row` is the header of a table of calls, a row of a matrix of calls, or a sample with its genes.
bool is_call_row(const HeadRow& row) {
  if (find_table_format(row) != nullptr || is_sample_lines_header(row) || row.find_column("widepeaklimits"))
    return true;
  const auto cells = row.cells | std::views::drop(1);
  if (!is_well_known_gene(row[0])) return has_well_known_genes(cells);
  return row.cells.size() > 2 && std::ranges::all_of(cells, [](const std::string& cell) {
           return is_missing(cell) || (is_call_value(cell) && (!is_number(cell) || cell.size() <= 2));
         });
}

}  // namespace

std::optional<std::uint32_t> CallFile::resolve_file_sample() const {
  constexpr std::string_view extensions =
      "gz bgz vcf maf txt tsv csv xlsx vep ann snpeff eff annotated funcotated filtered pass somatic snv snvs indel "
      "indels mutect2 strelka hg19multianno hg38multianno";
  const std::filesystem::path path{source.path};
  std::filesystem::path name = path.filename();
  while (name.has_extension() && is_in_token_list(to_column_key(name.extension().string()), extensions))
    name = name.stem();
  const auto [entry, is_new] = calls.sample_directories.try_emplace(name.string(), path.parent_path().string());
  if (entry->second != path.parent_path().string())
    input.reject_file(std::format(
        "the file names no sample, and a file in another directory is also called {}, which would merge two patients; "
        "name each file after its sample",
        sanitize_text(name.string())));
  if (is_new) input.get_counter("{sample|samples} named after a file").add();
  return input.resolve_sample(name.string());
}

void CallFile::reject_format(std::string_view reason) const { input.reject_format(reason, supported_call_formats); }

void read_mutations(LoadContext& context, const Source& source, CallOptions options, Calls& calls) {
  constexpr std::string_view vcf_signature = "##fileformat=VCF";
  LineReader lines = open_source(context, source, is_call_row);
  if (lines.peek_bytes(vcf_signature.size()).starts_with(vcf_signature)) {
    Input input{context, source, std::move(lines)};
    return read_vcf({input, source, options, calls});
  }
  Input input{context, source, std::move(lines), SpaceHandling::separate};
  const CallFile file{input, source, options, calls};
  if (std::ranges::none_of(call_readers, [&](const auto& read_format) { return read_format(file); }))
    file.reject_format("no line has a gene after its sample");
}

}  // namespace driversweep::io
