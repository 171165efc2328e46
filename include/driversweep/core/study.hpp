#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "driversweep/core/cohort.hpp"
#include "driversweep/core/event.hpp"
#include "driversweep/core/matrix.hpp"
#include "driversweep/core/mutation.hpp"
#include "driversweep/core/names.hpp"
#include "driversweep/core/network.hpp"
#include "driversweep/core/pathway.hpp"

namespace driversweep {

/// One network at one confidence cut-off.
struct NetworkVariant {
  std::string name;
  std::optional<double> min_confidence;
  Network network;

  void serialize(auto& archive) { archive(name, min_confidence, network); }
};

/// A reference set of known genes, for scoring.
struct Reference {
  std::string name;
  Genes genes;

  void serialize(auto& archive) { archive(name, genes); }
};

/// The sets of one GMT file, to test for enrichment.
struct GeneSetLibrary {
  std::string name;
  std::vector<Pathway> sets;

  void serialize(auto& archive) { archive(name, sets); }
};

/// Expression in tumours and normal tissue. Rows are gene ids; empty if there is no expression file.
struct Expression {
  Matrix matrix;
  std::vector<std::uint8_t> is_normal;          ///< For each column, whether it is normal tissue.
  std::vector<std::optional<SampleId>> sample;  ///< For each column, its patient in the cohort.

  void serialize(auto& archive) { archive(matrix, is_normal, sample); }
};

struct SurvivalRecord {
  SampleId sample{};
  double time = 0;
  bool has_event = false;  ///< False where the follow-up is censored.

  void serialize(auto& archive) { archive(sample, time, has_event); }
};

/// One entry of the input audit, which records how the inputs were processed.
struct AuditEntry {
  std::string input;  ///< The file or network that the entry refers to.
  std::string item;   ///< What was counted, such as "rows dropped: germline".
  std::int64_t count = 0;
  std::string examples;     ///< Genes or values; never a sample name, because reports display this field.
  bool is_warning = false;  ///< If true, the entry is reported as a warning.

  void serialize(auto& archive) { archive(input, item, count, examples, is_warning); }
};

struct InputDigest {
  std::string key;  ///< The sweep key that named the file, such as "networks.hint.edges".
  std::string path;
  std::string sha256;

  void serialize(auto& archive) { archive(key, path, sha256); }
};

/// The samples above `cohort.max_genes_per_sample`. Sample i of `cohort` has the study id Study::samples.size() + i.
struct HypermutatedSamples {
  std::vector<std::string> names;  ///< Sorted.
  Cohort cohort;

  void serialize(auto& archive) { archive(names, cohort); }
};

/// The samples that share one value in the column of `cohort.groups`. Both lists are sorted, and include hypermutated
/// samples.
struct SampleGroup {
  std::string name;  ///< Equals the name of a cancer type only if both have the same samples.
  std::vector<SampleId> samples;
  std::vector<SampleId> compared_samples;  ///< The subset that group tests count: one sample per patient in all groups.

  bool operator==(const SampleGroup&) const = default;
  void serialize(auto& archive) { archive(name, samples, compared_samples); }
};

/// All the inputs of a sweep, as values.
struct Study {
  GeneNames genes;                        ///< The union of the genes of all inputs.
  SampleNames samples;                    ///< Without the hypermutated samples, as are `cohort` and `copy_number`.
  std::vector<std::string> cancer_types;  ///< Sorted; empty if the inputs specify none.
  Cohort cohort;
  Alterations copy_number;  ///< The copy-number calls among cohort.altered.
  HypermutatedSamples hypermutated;
  /// Sorted; includes silent mutations and hypermutated samples. Empty unless InputFiles::keeps_mutation_records.
  std::vector<Mutation> mutations;
  std::vector<Event> events;   ///< The alterations whose union is `cohort.altered`.
  EventSamples event_samples;  ///< Parallel to `events`; includes hypermutated samples.
  /// A patient index for each sample, hypermutated ones included. Empty if no patient is known to have several.
  std::vector<std::uint32_t> patients;
  std::vector<SampleGroup> groups;       ///< Disjoint, and sorted by name; empty without `cohort.groups`.
  std::string group_column;              ///< The header of their column; empty if it has none.
  std::optional<Genes> heat_genes;       ///< If set, all other genes have zero heat.
  std::optional<Genes> panel;            ///< For panel sequencing, the intersection of the panels' genes.
  std::vector<double> gene_scores;       ///< Heat for each gene, NaN where unscored; empty: use frequency.
  std::vector<NetworkVariant> networks;  ///< In the order that the user listed them.
  std::vector<Reference> references;
  std::vector<GeneSetLibrary> gene_sets;
  Expression expression;
  std::vector<SurvivalRecord> survival;  ///< Sorted by sample.
  PathwayInputs pathway_inputs;
  std::vector<Pathway> modules;  ///< External modules to score, in file order.
  std::vector<AuditEntry> audit;
  std::vector<InputDigest> digests;

  void serialize(auto& archive) {
    archive(genes, samples, cancer_types, cohort, copy_number, hypermutated, mutations, events, event_samples, patients,
            groups, group_column, heat_genes, panel, gene_scores, networks, references, gene_sets, expression, survival,
            pathway_inputs, modules, audit, digests);
  }
};

}  // namespace driversweep
