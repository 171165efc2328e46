#include "io/study/audit_study.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/format.hpp"
#include "core/plural.hpp"
#include "io/formats/gene_cells.hpp"
#include "io/formats/networks/read_network.hpp"
#include "io/study/overlap.hpp"

namespace driversweep::io {
namespace {

constexpr std::string_view gene_overlap_hint =
    "use human gene symbols in both, give HGNC's table as cohort.aliases for Ensembl, Entrez or UniProt ids, or give "
    "an index file for a network of numbers or STRING ids";

Genes filter_genes(const Study& study, const auto& predicate) {
  Genes genes;
  for (std::size_t index = 0; index < study.genes.size(); ++index)
    if (predicate(to_gene_id(index))) genes.push_back(to_gene_id(index));
  return genes;
}

Genes collect_member_genes(const Study& study, std::span<const Pathway> sets) {
  std::vector<bool> is_member(study.genes.size());
  for (const Pathway& set : sets)
    for (const GeneId gene : set.genes) is_member[to_index(gene)] = true;
  return filter_genes(study, [&](GeneId gene) { return is_member[to_index(gene)]; });
}

Genes get_row_genes(const Matrix& matrix) {
  Genes genes;
  for (const std::uint32_t row : matrix.rows) genes.push_back(to_gene_id(row));
  return genes;
}

class StudyAuditor {
 public:
  StudyAuditor(const Study& study, Audit& audit)
      : study_{study},
        audit_{audit},
        altered_genes_{filter_genes(study, [&](GeneId gene) { return !study.cohort.altered[gene].empty(); })} {}

  void describe_cohort() {
    if (study_.samples.size() == 0) return;
    const auto copy_number_count = study_.copy_number.entries.size();
    add_entry(cohort_label, "{sample|samples}", study_.samples.size());
    add_entry(cohort_label, "{altered gene|altered genes}", altered_genes_.size(), format_top_genes(altered_genes_));
    add_entry(cohort_label,
              "{alteration|alterations}" +
                  (copy_number_count == 0 ? "" : ", " + format_with_commas(copy_number_count) + " in copy number"),
              study_.cohort.altered.entries.size());
    if (const std::size_t type_count = study_.cancer_types.size(); type_count > 0)
      add_entry(cohort_label, "{cancer type|cancer types}", type_count, format_cancer_types());
    if (!study_.survival.empty()) add_entry(cohort_label, "{patient|patients} with survival", study_.survival.size());
  }

  void describe_network(const NetworkVariant& variant) {
    const std::string label = format_network_label(variant.name);
    const std::string threshold_suffix =
        variant.min_confidence ? std::format(" at confidence {}", format_real(*variant.min_confidence)) : "";
    const Genes genes = filter_genes(study_, [&](GeneId gene) { return variant.network.contains(gene); });
    add_entry(label, "{edge|edges} between " + format_with_commas(genes.size()) + " genes" + threshold_suffix,
              variant.network.get_edge_count());
    if (study_.samples.size() == 0) return;
    const Genes missing_genes = compare_with_cohort(label + threshold_suffix, genes);
    const std::size_t present_count = altered_genes_.size() - missing_genes.size();
    const std::size_t percent = 100 * present_count / altered_genes_.size();
    add_entry(label,
              std::format("of {} altered {} in the network{}: {}%", format_with_commas(altered_genes_.size()),
                          pluralize_noun("gene", altered_genes_.size()), threshold_suffix, percent),
              present_count);
    if (missing_genes.empty()) return;
    const bool has_frequent_gene =
        std::ranges::any_of(missing_genes, [&](GeneId gene) { return study_.cohort.get_frequency(gene) >= 0.05; });
    audit_.add_entry({label, "{altered gene is|altered genes are} missing from the network" + threshold_suffix,
                      std::ssize(missing_genes), format_top_genes(missing_genes), has_frequent_gene || percent < 25});
  }

  /// Audits an input whose `genes` must overlap the cohort's altered genes for a method to produce results.
  void describe_genes(const std::string& label, std::string_view description, const Genes& genes) {
    if (study_.samples.size() == 0) return add_entry(label, std::string{description}, genes.size());
    const std::size_t overlap_count = altered_genes_.size() - compare_with_cohort(label, genes).size();
    add_entry(label, std::format("{}, {} of them altered", description, format_with_commas(overlap_count)),
              genes.size());
  }

  /// Audits an input that results are scored against: `genes` must overlap the altered genes or a network.
  void describe_known_genes(const std::string& label, std::string_view description, const Genes& genes) {
    const Genes study_genes =
        filter_genes(study_, [&](GeneId gene) { return !study_.cohort.altered[gene].empty() || is_in_network(gene); });
    if (study_genes.empty()) return add_entry(label, std::string{description}, genes.size());
    const std::size_t overlap_count = genes.size() - find_missing_genes(study_genes, genes).size();
    require_overlap(summarize_genes(label, genes), summarize_genes("the study", study_genes), overlap_count, "gene",
                    gene_overlap_hint);
    add_entry(label,
              std::format("{}, {} of them altered or in a network", description, format_with_commas(overlap_count)),
              genes.size());
  }

 private:
  void add_entry(const std::string& label, std::string item, std::size_t count, std::string examples = "") {
    audit_.add_entry({label, std::move(item), static_cast<std::int64_t>(count), std::move(examples), false});
  }

  [[nodiscard]] bool is_in_network(GeneId gene) const {
    return std::ranges::any_of(study_.networks,
                               [&](const NetworkVariant& variant) { return variant.network.contains(gene); });
  }

  static Genes find_missing_genes(const Genes& set, const Genes& genes) {
    Genes missing;
    std::ranges::set_difference(genes, set, std::back_inserter(missing));
    return missing;
  }

  [[nodiscard]] NameSummary summarize_genes(const std::string& label, const Genes& genes) const {
    return make_name_summary(label, genes.size(),
                             [&](std::size_t index) -> auto& { return study_.genes[genes[index]]; });
  }

  /// Returns the altered genes that are not in `genes`. Throws if the overlap is insufficient.
  [[nodiscard]] Genes compare_with_cohort(const std::string& label, const Genes& genes) const {
    Genes missing_genes = find_missing_genes(genes, altered_genes_);
    require_overlap(summarize_genes("the cohort", altered_genes_), summarize_genes(label, genes),
                    altered_genes_.size() - missing_genes.size(), "gene", gene_overlap_hint);
    return missing_genes;
  }

  [[nodiscard]] std::string format_cancer_types() const {
    std::string text;
    for (const std::string& type : study_.cancer_types) {
      if (text.size() > 70) return text + ", ...";
      text += (text.empty() ? "" : ", ") + sanitize_text(type);
    }
    return text;
  }

  /// Omits a name that few samples have and nothing else shows to be a gene: it may be an id from a misread column.
  [[nodiscard]] std::string format_top_genes(const Genes& genes) const {
    constexpr std::size_t min_sample_count = 5;
    const auto is_unconfirmed = [&](GeneId gene) {
      return study_.cohort.altered[gene].size() < min_sample_count && !is_well_known_gene(study_.genes[gene]) &&
             !is_in_network(gene);
    };
    Genes top_genes(std::min<std::size_t>(genes.size(), 5));
    const auto get_sort_key = [&](GeneId gene) { return std::pair{-std::ssize(study_.cohort.altered[gene]), gene}; };
    std::ranges::partial_sort_copy(genes, top_genes, {}, get_sort_key, get_sort_key);
    std::erase_if(top_genes, is_unconfirmed);
    std::string text;
    for (const GeneId gene : top_genes)
      text += std::format("{}{} in {:.1f}%{}", text.empty() ? "" : ", ", study_.genes[gene],
                          100 * study_.cohort.get_frequency(gene), text.empty() ? " of samples" : "");
    return text;
  }

  const Study& study_;
  Audit& audit_;
  Genes altered_genes_;
};

std::string format_set_item(std::span<const Pathway> sets, std::string_view kind) {
  return "{gene|genes} in " + format_with_commas(sets.size()) + ' ' + pluralize_noun(kind, sets.size());
}

}  // namespace

void audit_study(const Study& study, const InputFiles& files, Audit& audit) {
  StudyAuditor auditor{study, audit};
  auditor.describe_cohort();
  for (const NetworkVariant& variant : study.networks) auditor.describe_network(variant);
  if (study.heat_genes) auditor.describe_genes("cohort.genes", "{gene|genes} may carry heat", *study.heat_genes);
  if (!study.gene_scores.empty()) {
    const auto is_scored = [&](GeneId gene) { return !std::isnan(study.gene_scores[to_index(gene)]); };
    auditor.describe_known_genes("cohort.scores", "{gene|genes} with a score", filter_genes(study, is_scored));
  }
  if (const auto& pathways = study.pathway_inputs.pathways; !pathways.empty())
    auditor.describe_genes(files.pathways.section + ".pathways", format_set_item(pathways, "pathway"),
                           collect_member_genes(study, pathways));
  for (const Matrix& matrix : study.pathway_inputs.gene_attributes)
    auditor.describe_genes(matrix.name, "{gene|genes} with attributes", get_row_genes(matrix));
  if (const Matrix& matrix = study.expression.matrix; !matrix.columns.empty())
    auditor.describe_known_genes(matrix.name, "{gene|genes} with expression", get_row_genes(matrix));
  for (const auto& [name, genes] : study.references)
    auditor.describe_known_genes("references." + name, "{known gene|known genes}", genes);
  for (const auto& [name, sets] : study.gene_sets)
    auditor.describe_known_genes("gene_sets." + name, format_set_item(sets, "set"), collect_member_genes(study, sets));
  if (!study.modules.empty())
    auditor.describe_known_genes("modules", format_set_item(study.modules, "module"),
                                 collect_member_genes(study, study.modules));
}

}  // namespace driversweep::io
