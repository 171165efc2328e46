#include "randomize/block_shuffles.hpp"

#include <format>
#include <utility>
#include <vector>

#include "randomize/curveball.hpp"

namespace driversweep::randomize {

LesionTargets trade_blocks(const BlockMatrix& matrix, std::span<const std::string> type_names, std::uint64_t seed,
                           std::uint32_t replicate) {
  const Cohort& observed = matrix.get_carriers();
  const std::string purpose{get_name(Randomization::fixed_margins)};
  Curveball curveball{observed};
  curveball.run_trades(type_names, seed, purpose, replicate);
  Alterations traded = curveball.to_cohort().altered;

  // By cancer type + 1. As in Curveball, each type has its own stream, so that it is independent of the other types.
  std::vector<RandomStream> streams{{seed, purpose + "/lesions", replicate}};
  for (const std::string& name : type_names)
    streams.emplace_back(seed, std::format("{}/lesions/{}", purpose, name), replicate);
  std::vector<std::vector<SampleId>> carriers_by_type(streams.size());
  const auto get_type_index = [&](SampleId patient) {
    return static_cast<std::size_t>(observed.cancer_type[to_index(patient)]) + 1;
  };
  for (std::size_t block = 0; block < observed.get_gene_count(); ++block) {
    if (!matrix.has_distinct_lesions(to_gene_id(block))) continue;
    for (const SampleId patient : traded[to_gene_id(block)])
      carriers_by_type[get_type_index(patient)].push_back(patient);
    for (std::size_t lesion = traded.offsets[block]; const SampleId patient : observed.altered[to_gene_id(block)]) {
      std::vector<SampleId>& carriers = carriers_by_type[get_type_index(patient)];
      std::swap(carriers[streams[get_type_index(patient)].draw_below(carriers.size())], carriers.back());
      traded.entries[lesion++] = carriers.back();
      carriers.pop_back();
    }
  }
  return make_lesion_targets(std::move(traded.entries));
}

LesionTargets redraw_blocks(const BlockMatrix& matrix, const Relabelling& source, RandomStream& random) {
  const Cohort& observed = matrix.get_carriers();
  // The blocks in the order of their relabelled genes, followed by those without a gene.
  std::vector<BlockId> blocks;
  std::vector<bool> is_listed(observed.get_gene_count());
  const auto add_block = [&](BlockId block) {
    if (!is_listed[to_index(block)]) blocks.push_back(block);
    is_listed[to_index(block)] = true;
  };
  for (const GeneId gene : source)
    for (const EventId event : matrix.get_events_by_gene()[gene]) add_block(matrix.get_block(event));
  for (std::size_t block = 0; block < is_listed.size(); ++block) add_block(to_gene_id(block));

  auto blocks_by_patient = redraw_genes(observed, blocks, random);
  SparseRows<SampleId, LesionId> lesions_by_patient{std::move(blocks_by_patient.offsets), {}};
  for (const GeneId index : blocks_by_patient.entries) {
    const BlockId block = blocks[to_index(index)];
    lesions_by_patient.entries.push_back(
        LesionId{observed.altered.offsets[to_index(block)] + random.draw_below(observed.altered[block].size())});
  }
  return lesions_by_patient.get_transpose(observed.altered.entries.size());
}

}  // namespace driversweep::randomize
