#include "io/formats/mutations/table_formats.hpp"

#include <algorithm>

namespace driversweep::io {
namespace {

constexpr std::string_view annovar_region_keys = "funcrefgene funcrefgenewithver funcensgene funcknowngene";
constexpr std::string_view annovar_class_keys =
    "exonicfuncrefgene exonicfuncrefgenewithver exonicfuncensgene exonicfuncknowngene";

constexpr auto table_formats = std::to_array<TableFormat>({
    {.name = "MAF", .signature = {"variantclassification", columns::gene}, .class_keys = "variantclassification"},
    {.name = "fusions",
     .signature = {"site1hugosymbol site2hugosymbol", columns::sample},
     .gene_keys = "site1hugosymbol",
     .gene_id_keys = "",
     .partner_keys = "site2hugosymbol",
     .is_fusion_table = true},
    {.name = "fusions",
     .signature = {"leftgene", "rightgene"},
     .gene_keys = "leftgene",
     .gene_id_keys = "",
     .partner_keys = "rightgene",
     .is_fusion_table = true,
     .may_omit_sample = true},
    {.name = "fusions",
     .signature = {"canonicalfusionname", "gene2"},
     .gene_keys = "gene1",
     .gene_id_keys = "",
     .partner_keys = "gene2",
     .is_fusion_table = true},
    {.name = "fusions", .signature = {"fusion", columns::gene}, .is_fusion_table = true},
    {.name = "ICGC mutations",
     .signature = {"icgcmutationid", "consequencetype"},
     .sample_keys = "icgcdonorid",
     .gene_keys = "geneaffected",
     .class_keys = "consequencetype",
     .has_transcript_rows = true},
    {.name = "COSMIC mutations",
     .signature = {"mutationdescription", "genename genesymbol"},
     .sample_keys = "samplename cosmicsampleid idsample",
     .class_keys = "mutationdescription",
     .has_transcript_rows = true},
    {.name = "VEP output",
     .signature = {"uploadedvariation", "consequence"},
     .sample_keys = "ind tumorsamplebarcode sampleid sample",
     .gene_keys = "symbol gene",
     .gene_id_keys = "gene",
     .class_keys = "consequence",
     .has_transcript_rows = true,
     .has_normal_rows = true,
     .may_omit_sample = true},
    {.name = "ANNOVAR output",
     .signature = {annovar_region_keys, annovar_class_keys},
     .gene_keys = "generefgene generefgenewithver geneensgene geneknowngene hugosymbol gene",
     .class_keys = annovar_class_keys,
     .region_keys = annovar_region_keys,
     .may_omit_sample = true},
    {.name = "DepMap mutations",
     .signature = {"variantinfo", "hugosymbol"},
     .sample_keys = "modelid depmapid profileid sampleid sample",
     .class_keys = "variantinfo"},
    // The GDC hub has the aliquot, in Tumor_Sample_Barcode, beside the sample.
    {.name = "Xena mutations",
     .signature = {"effect", "dnavaf"},
     .sample_keys = "sample sampleid tumorsamplebarcode",
     .class_keys = "effect"},
    {.name = "Xena mutations", .signature = {"effect", "aminoacidchange"}, .class_keys = "effect"},
    {.name = "samples and genes", .signature = {columns::gene, columns::sample}},
    {.name = "samples and genes", .signature = {columns::gene, "startposition consequence effect"}},
});

}  // namespace

const TableFormat* find_table_format(const HeadRow& header) {
  const auto* format = std::ranges::find_if(table_formats, [&](const TableFormat& candidate) {
    return std::ranges::all_of(candidate.signature,
                               [&](std::string_view keys) { return header.find_column(keys).has_value(); });
  });
  return format == table_formats.end() ? nullptr : format;
}

}  // namespace driversweep::io
