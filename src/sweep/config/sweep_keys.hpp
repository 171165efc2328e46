#pragma once

#include <string>
#include <string_view>

#include "sweep/config/sweep.hpp"

// The keys whose values are file paths, shared by the sweep parser and writer.
namespace driversweep::sweep {

void for_each_cohort_file(auto& cohort, auto visit) {
  visit("mutations", cohort.mutations);
  visit("copy_number", cohort.copy_number);
  visit("samples", cohort.samples);
  visit("genes", cohort.genes);
  visit("cancer_types", cohort.cancer_types);
  visit("groups", cohort.groups);
  visit("scores", cohort.scores);
  visit("survival", cohort.survival);
  visit("aliases", cohort.aliases);
  visit("expression", cohort.expression);
  visit("normal_expression", cohort.normal_expression);
}

void for_each_pathway_file(auto& files, auto visit) {
  visit("pathways", files.pathways);
  visit("pathway_network", files.pathway_network);
  visit("mirnas", files.mirnas);
  visit("lncrnas", files.lncrnas);
  visit("mirna_gene", files.mirna_gene);
  visit("lncrna_gene", files.lncrna_gene);
  visit("mirna_lncrna", files.mirna_lncrna);
  visit("gene_attributes", files.gene_attributes);
  visit("mirna_attributes", files.mirna_attributes);
  visit("lncrna_attributes", files.lncrna_attributes);
}

/// Serializes `sweep` as TOML that parses back to the same sweep, defaults included.
[[nodiscard]] std::string format_sweep(const Sweep& sweep);

}  // namespace driversweep::sweep
