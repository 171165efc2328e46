#pragma once

#include <optional>
#include <string>
#include <vector>

namespace driversweep::io {

/// A file path and an optional user-specified column name. An empty `path` means that no file was specified.
struct ColumnFile {
  std::string path;
  std::string column{};

  void serialize(auto& archive) { archive(path, column); }
};

struct NamedFile {
  std::string name;
  ColumnFile file;

  void serialize(auto& archive) { archive(name, file); }
};

/// The `[cohort]` section.
struct CohortFiles {
  std::vector<std::string> mutations;
  std::vector<std::string> copy_number;
  ColumnFile samples;
  ColumnFile genes;
  ColumnFile cancer_types;
  ColumnFile groups;
  ColumnFile scores;
  ColumnFile survival;  ///< `column` is the endpoint, such as "PFI"; default: overall survival.
  std::string aliases;
  std::vector<std::string> expression;
  std::vector<std::string> normal_expression;
  std::vector<std::string> classes;  ///< MAF classes to include; empty: the protein-changing classes.
  double max_genes_per_sample = 500;
  /// Values of FILTER, Mutation_Status or Validation_Status whose rows count although they would not by default.
  std::vector<std::string> accepted_filters;

  void serialize(auto& archive) {
    archive(mutations, copy_number, samples, genes, cancer_types, groups, scores, survival, aliases, expression,
            normal_expression, classes, max_genes_per_sample, accepted_filters);
  }
};

/// A `[networks.NAME]` section.
struct NetworkFiles {
  std::string name;
  std::string edges;
  std::string index{};
  std::vector<double> min_confidence{};  ///< One network variant per threshold; empty: one variant with all edges.

  void serialize(auto& archive) { archive(name, edges, index, min_confidence); }
};

/// The files of PathwayInputs.
struct PathwayFiles {
  std::string section = "pathway_inputs";  ///< The prefix of their keys in messages and digests.
  std::string pathways;
  std::string pathway_network;
  std::string mirnas;
  std::string lncrnas;
  std::string mirna_gene;
  std::string lncrna_gene;
  std::string mirna_lncrna;
  std::vector<std::string> gene_attributes;
  std::vector<std::string> mirna_attributes;
  std::vector<std::string> lncrna_attributes;

  void serialize(auto& archive) {
    archive(section, pathways, pathway_network, mirnas, lncrnas, mirna_gene, lncrna_gene, mirna_lncrna, gene_attributes,
            mirna_attributes, lncrna_attributes);
  }
};

/// Paths and read options of a study's inputs. Every input is optional.
struct InputFiles {
  CohortFiles cohort;
  std::vector<NetworkFiles> networks;
  std::vector<NamedFile> references;  ///< The `[references]` section.
  std::vector<NamedFile> gene_sets;   ///< The `[gene_sets]` section: GMT files for enrichment.
  PathwayFiles pathways;
  std::string modules;                  ///< Modules from an external tool: GMT, or one module per line.
  bool keeps_mutation_records = false;  ///< If true, Study::mutations is filled.

  void serialize(auto& archive) {
    archive(cohort, networks, references, gene_sets, pathways, modules, keeps_mutation_records);
  }
};

}  // namespace driversweep::io
