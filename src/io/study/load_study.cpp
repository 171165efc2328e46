#include "driversweep/io/load_study.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <limits>
#include <ranges>
#include <set>
#include <utility>

#include "core/format.hpp"
#include "io/formats/networks/read_network.hpp"
#include "io/formats/read_gene_sets.hpp"
#include "io/formats/read_lists.hpp"
#include "io/formats/read_matrix.hpp"
#include "io/formats/read_rnas.hpp"
#include "io/study/annotate_samples.hpp"
#include "io/study/audit_study.hpp"
#include "io/study/events.hpp"
#include "io/study/hypermutated_cohort.hpp"
#include "io/study/sample_groups.hpp"

namespace driversweep::io {
namespace {

/// Inputs that can be finalized only after all genes are known.
struct PendingInputs {
  CohortRows cohort;
  std::vector<std::vector<Edge>> networks;
  std::vector<std::pair<GeneId, double>> scores;
  std::vector<Matrix> expression;
};

/// Maps gene numbers, assigned in read order, to ids in sorted name order.
struct GeneRenumberer {
  std::vector<std::uint32_t> sorted_indices;

  void operator()(GeneId& gene) const { gene = to_gene_id(sorted_indices[to_index(gene)]); }
  void operator()(Matrix& matrix) const { reindex_rows(matrix, sorted_indices); }

  void operator()(Genes& genes) const {
    renumber_all(genes);
    sort_unique(genes);
  }

  void operator()(Pathway& pathway) const {
    (*this)(pathway.genes);
    for (PathwayEdge& edge : pathway.edges) {
      (*this)(edge.source);
      (*this)(edge.target);
    }
    sort_unique(pathway.edges);
  }

  void operator()(Rnas& rnas) const {
    for (auto& pair : rnas.genes) pair.second = sorted_indices[pair.second];
    sort_unique(rnas.genes);
  }

  void renumber_all(auto& values) const {
    for (auto& value : values) (*this)(value);
  }
};

void read_cohort_section(LoadContext& context, const InputFiles& inputs, Study& study, PendingInputs& pending_inputs) {
  const CohortFiles& files = inputs.cohort;
  if (!files.aliases.empty()) context.aliases = read_aliases(context, {"cohort.aliases", files.aliases});
  pending_inputs.cohort = read_cohort(context, files, inputs.keeps_mutation_records);
  annotate_samples(context, files, pending_inputs.cohort, study);
  add_sample_groups(context, files, pending_inputs.cohort, study);
  study.panel = std::move(pending_inputs.cohort.panel);
  if (!files.genes.path.empty())
    study.heat_genes = read_gene_list(context, {"cohort.genes", files.genes.path}, files.genes.column);
  if (!files.scores.path.empty())
    pending_inputs.scores = read_gene_scores(context, {"cohort.scores", files.scores.path}, files.scores.column);
  for (const Source& source : make_sources("cohort.expression", files.expression))
    pending_inputs.expression.push_back(read_gene_matrix(context, source));
  for (const Source& source : make_sources("cohort.normal_expression", files.normal_expression))
    pending_inputs.expression.push_back(read_gene_matrix(context, source));
}

PathwayInputs read_pathway_section(LoadContext& context, const PathwayFiles& files) {
  PathwayInputs inputs;
  if (!files.pathways.empty()) inputs.pathways = read_gene_sets(context, {files.section + ".pathways", files.pathways});
  if (!files.pathway_network.empty()) {
    if (inputs.pathways.empty())
      throw InputError{files.pathway_network, 0, "there are no pathways to link; give " + files.section + ".pathways"};
    inputs.pathway_network =
        read_pathway_network(context, {files.section + ".pathway_network", files.pathway_network}, inputs.pathways);
  }
  read_rnas(context, files, inputs);
  for (const Source& source : make_sources(files.section + ".gene_attributes", files.gene_attributes))
    inputs.gene_attributes.push_back(read_gene_matrix(context, source));
  return inputs;
}

/// Adds one variant per threshold in `files.min_confidence`, in the specified order.
void add_network_variants(LoadContext& context, const NetworkFiles& files, std::vector<Edge> edges,
                          const GeneRenumberer& renumberer, Study& study) {
  for (Edge& edge : edges) {
    renumberer(edge.a);
    renumberer(edge.b);
  }
  Network full_network = make_network(study.genes.size(), edges);
  context.audit.get_counter(format_network_label(files.name), "dropped: a repeated edge")
      .add(edges.size() - full_network.get_edge_count());
  if (files.min_confidence.size() <= 1) {
    const auto threshold = files.min_confidence.empty() ? std::nullopt : std::optional{files.min_confidence.front()};
    study.networks.push_back({files.name, threshold, std::move(full_network)});
    return;
  }
  for (const double threshold : files.min_confidence) {
    edges = full_network.get_edges();
    std::erase_if(edges, [&](const Edge& edge) { return edge.confidence < threshold; });
    if (edges.empty())
      throw InputError{files.edges, 0,
                       std::format("no edge reaches min_confidence {}; lower it", format_real(threshold))};
    study.networks.push_back({files.name, threshold, make_network(study.genes.size(), edges)});
  }
}

/// A gene that occurs more than once gets its maximum score.
std::vector<double> make_gene_scores(std::span<std::pair<GeneId, double>> scores, const GeneRenumberer& renumberer) {
  std::vector<double> gene_scores(renumberer.sorted_indices.size(), std::numeric_limits<double>::quiet_NaN());
  for (auto& [gene, score] : scores) {
    renumberer(gene);
    gene_scores[to_index(gene)] = std::fmax(gene_scores[to_index(gene)], score);
  }
  return gene_scores;
}

void renumber_genes(const GeneRenumberer& renumberer, Study& study) {
  if (study.heat_genes) renumberer(*study.heat_genes);
  if (study.panel) renumberer(*study.panel);
  for (Reference& reference : study.references) renumberer(reference.genes);
  for (GeneSetLibrary& library : study.gene_sets) renumberer.renumber_all(library.sets);
  renumberer.renumber_all(study.modules);
  renumberer.renumber_all(study.pathway_inputs.pathways);
  renumberer.renumber_all(study.pathway_inputs.gene_attributes);
  renumberer(study.pathway_inputs.mirnas);
  renumberer(study.pathway_inputs.lncrnas);
}

/// Reads the modules last, and removes the genes that no other input names: they may be another spelling of an altered
/// gene, so scoring them as unaltered would be a guess.
std::vector<Pathway> read_known_modules(LoadContext& context, const Source& source) {
  constexpr std::size_t max_example_count = 20;
  const std::size_t known_count = context.genes.get_names().size();
  std::vector<Pathway> modules = read_modules(context, source);
  std::set<std::string_view> unknown_names;
  const auto is_unknown = [&](GeneId gene) {
    const std::string& name = context.genes.get_names()[to_index(gene)];
    if (known_count == 0 || to_index(gene) < known_count || context.aliases.find_chromosome(name).has_value())
      return false;
    unknown_names.insert(name);
    return true;
  };
  for (Pathway& module : modules) std::erase_if(module.genes, is_unknown);
  if (unknown_names.empty()) return modules;
  const std::string examples = join(unknown_names | std::views::take(max_example_count), ", ");
  context.audit.add_entry(
      {source.key,
       "{gene is|genes are} in no other input, and left out of the modules; if renamed, give cohort.aliases",
       std::ssize(unknown_names), examples, true});
  context.audit.get_warning_counter(source.key, "{module|modules} dropped: no gene is in another input")
      .add(std::erase_if(modules, [](const Pathway& module) { return module.genes.empty(); }));
  if (modules.empty())
    throw InputError{source.path, 0,
                     std::format("the modules and the other inputs share no genes (the modules have {}); use the same "
                                 "gene symbols in both, or give cohort.aliases",
                                 examples)};
  return modules;
}

/// Whether an example of the audit, such as "TP53 in 5% of samples", starts with the name of a sample or patient.
bool is_private_example(const LoadContext& context, std::string_view example) {
  return std::ranges::any_of(std::array{example, example.substr(0, example.find(' '))}, [&](std::string_view text) {
    return is_barcode(text) || context.samples.get_names().find(normalize_sample_name(text).name) ||
           std::ranges::contains(context.patient_names | std::views::values, text);
  });
}

Study read_inputs(LoadContext& context, const InputFiles& files) {
  Study study;
  PendingInputs pending_inputs;
  read_cohort_section(context, files, study, pending_inputs);
  for (const NetworkFiles& network : files.networks) pending_inputs.networks.push_back(read_network(context, network));
  for (const auto& [name, file] : files.references)
    study.references.push_back({name, read_gene_list(context, {"references." + name, file.path}, file.column)});
  for (const auto& [name, file] : files.gene_sets)
    study.gene_sets.push_back({name, read_gene_sets(context, {"gene_sets." + name, file.path})});
  study.pathway_inputs = read_pathway_section(context, files.pathways);
  if (!files.modules.empty()) study.modules = read_known_modules(context, {"modules", files.modules});

  auto [names, sorted_indices] = context.genes.get_sorted_names();
  study.genes = GeneNames{std::move(names)};
  const GeneRenumberer renumberer{std::move(sorted_indices)};
  renumber_genes(renumberer, study);
  add_alterations(context, std::move(pending_inputs.cohort), renumberer.sorted_indices, study);
  for (std::size_t network_index = 0; network_index < files.networks.size(); ++network_index)
    add_network_variants(context, files.networks[network_index], std::move(pending_inputs.networks[network_index]),
                         renumberer, study);
  if (!files.cohort.scores.path.empty()) study.gene_scores = make_gene_scores(pending_inputs.scores, renumberer);
  renumberer.renumber_all(pending_inputs.expression);
  study.expression =
      make_expression(context, std::move(pending_inputs.expression), files.cohort.normal_expression.size(), study);

  audit_study(study, files, context.audit);
  study.audit =
      context.audit.get_entries([&](std::string_view example) { return is_private_example(context, example); });
  study.digests = std::move(context.digests);
  std::erase_if(study.digests, [&](const InputDigest& digest) { return context.archives.contains_path(digest.path); });
  return study;
}

}  // namespace

Study load_study(const InputFiles& files) {
  LoadContext context;
  try {
    return read_inputs(context, files);
  } catch (const HypermutatedCohortError&) {
    throw;
  } catch (const InputError& error) {
    throw InputError{context.archives.restore_paths(error.what())};
  }
}

Study load_hypermutated_study(InputFiles files) {
  const double max_gene_count =
      std::exchange(files.cohort.max_genes_per_sample, std::numeric_limits<double>::infinity());
  Study study = load_study(files);
  study.audit.insert(
      std::ranges::find(study.audit, cohort_label, &AuditEntry::input),
      {cohort_label,
       std::format("hypermutated, which is every sample, so only methods that model burden can run: mutations in more "
                   "than {} genes (cohort.max_genes_per_sample)",
                   format_real(max_gene_count)),
       static_cast<std::int64_t>(study.samples.size()), "", true});
  return study;
}

}  // namespace driversweep::io
