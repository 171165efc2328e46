// Trains CDPMiner's embedding on the inputs of a sweep file.
//
//   bench_cdpminer epoch SWEEP.toml           CPU seconds to prepare, CPU seconds an epoch, GFLOP an epoch
//   bench_cdpminer hidden SWEEP.toml DRAWS    AUROC of a hidden fifth of P, by each of 8 starts and by their mean

#include <cstdio>
#include <exception>
#include <fstream>
#include <limits>
#include <print>
#include <string>
#include <vector>

#include "driversweep/diffusion/runtime.hpp"
#include "driversweep/io/load_study.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "methods/cdpminer/embedding.hpp"
#include "methods/cdpminer/model.hpp"
#include "sweep/config/sweep_file.hpp"
#include "timing.hpp"

namespace {

using namespace driversweep;
namespace cdpminer = methods::cdpminer;

/// Excludes padding. Each matrix tile and each layer takes three products, except the first layer, which takes two.
double count_epoch_flops(const cdpminer::TrainingSet& training_set, std::size_t dimension_count,
                         std::size_t layer_count) {
  std::size_t dot_product_count = 0;
  for (const cdpminer::LossTerm& term : training_set.terms) {
    const std::size_t entry_count =
        term.matrix.get_rows().multiplicities.size() * term.matrix.get_columns().multiplicities.size();
    dot_product_count += 3 * entry_count / (term.matrix.is_symmetric() ? 2 : 1);
  }
  for (const numerics::FloatMatrix& features : training_set.features)
    dot_product_count += (3 * layer_count - 1) * features.get_row_count() * dimension_count;
  return static_cast<double>(2 * dimension_count * dot_product_count);
}

void time_epochs(const cdpminer::Multiplex& multiplex, std::size_t dimension_count) {
  const cdpminer::EmbeddingOptions options;
  cdpminer::TrainingSet training_set;
  const double preparation_seconds =
      measure_cpu_seconds([&] { training_set = methods::cdpminer::make_training_set(multiplex, dimension_count); });
  const double training_seconds =
      measure_cpu_seconds([&] { (void)cdpminer::train_embedding(training_set, options, 1, 0); });
  std::print("{} {} {}\n", preparation_seconds, training_seconds / static_cast<double>(options.epoch_count),
             count_epoch_flops(training_set, dimension_count, options.layer_count) / 1e9);
}

double compute_auroc(const std::vector<cdpminer::Pair>& pairs, const cdpminer::PairTable& links,
                     const cdpminer::PairTable& scores) {
  std::vector<double> positives;
  std::vector<double> negatives;
  for (const cdpminer::Pair pair : pairs) (links[pair] > 0 ? positives : negatives).push_back(scores[pair]);
  double concordant_count = 0;
  for (const double positive : positives)
    for (const double negative : negatives)
      concordant_count += positive == negative ? 0.5 : static_cast<double>(positive > negative);
  return concordant_count / static_cast<double>(positives.size() * negatives.size());
}

/// Holds out 20% of P. `path` holds a uniform draw for each entry of P, as row-major doubles.
std::vector<cdpminer::Pair> hold_out_pairs(const cdpminer::PairTable& links, const std::string& path,
                                           numerics::SparseMatrix& training_matrix) {
  std::vector<double> draws(links.get_pathway_count() * links.get_pathway_count());
  std::ifstream file{path, std::ios::binary};
  file.exceptions(std::ios::failbit);
  file.read(reinterpret_cast<char*>(draws.data()), static_cast<std::streamsize>(std::span{draws}.size_bytes()));

  training_matrix.entries.clear();
  std::vector<cdpminer::Pair> held_out_pairs;
  cdpminer::for_each_pair(links.get_pathway_count(), [&](cdpminer::Pair pair) {
    const bool is_held_out = draws[pair.a * links.get_pathway_count() + pair.b] < 0.2;
    if (is_held_out) held_out_pairs.push_back(pair);
    if (!is_held_out && links[pair] == 0) return;
    const float value = is_held_out ? std::numeric_limits<float>::quiet_NaN() : 1;
    training_matrix.add_entry(pair.a, pair.b, value);
    training_matrix.add_entry(pair.b, pair.a, value);
  });
  return held_out_pairs;
}

void print_held_out_auroc(cdpminer::Multiplex multiplex, const cdpminer::PairTable& links, std::size_t dimension_count,
                          const std::string& draws_path) {
  const std::vector<cdpminer::Pair> held_out_pairs =
      hold_out_pairs(links, draws_path, multiplex.relations.back().matrix);
  const cdpminer::TrainingSet training_set = methods::cdpminer::make_training_set(multiplex, dimension_count);
  std::vector<numerics::FloatMatrix> starts;
  for (std::uint32_t start = 0; start < 8; ++start) {
    starts.push_back(cdpminer::train_embedding(training_set, {}, 1, start).pathway_vectors);
    std::print("{} ", compute_auroc(held_out_pairs, links, cdpminer::Ensemble{{&starts.back(), 1}, 1}.get_mean()));
  }
  std::print("{}\n", compute_auroc(held_out_pairs, links, cdpminer::Ensemble{starts, 1}.get_mean()));
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  diffusion::cap_instruction_set_from_environment();
  const sweep::Sweep sweep = sweep::resolve_sweep(sweep::read_sweep_document(arguments.at(1)));
  const Settings& settings = sweep.grids.at(0).tasks.at(0);
  const auto dimension_count = static_cast<std::size_t>(settings.get_integer("dimensions"));
  const Study study = io::load_study(sweep.inputs);
  const Dataset dataset = randomize::DatasetFactory{study, sweep.seed}.get_dataset({});
  const cdpminer::Model model{
      study, dataset, {.top_gene_count = static_cast<std::size_t>(settings.get_integer("top_genes"))}};
  const cdpminer::Multiplex multiplex = model.build_multiplex(study, dataset);

  if (arguments.at(0) == "epoch")
    time_epochs(multiplex, dimension_count);
  else
    print_held_out_auroc(multiplex, model.links, dimension_count, arguments.at(2));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
