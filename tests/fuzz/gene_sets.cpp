// Pathways and their links, modules, gene lists, gene scores, and RNA lists, relations and attributes.

#include "fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  driversweep::test::FuzzInput input{data, size};
  driversweep::io::InputFiles files;
  files.pathways.pathways = input.write_next_file("pathways");
  files.pathways.pathway_network = input.write_next_file("links");
  files.modules = input.write_next_file("modules");
  files.cohort.genes.path = input.write_next_file("genes");
  files.cohort.scores.path = input.write_next_file("scores");
  files.pathways.mirnas = input.write_next_file("mirnas");
  files.pathways.mirna_gene = input.write_next_file("mirna_gene");
  files.pathways.mirna_lncrna = input.write_next_file("mirna_lncrna");
  input.add_file(files.pathways.mirna_attributes, "attributes");
  return driversweep::test::check_study_loading(files);
}
