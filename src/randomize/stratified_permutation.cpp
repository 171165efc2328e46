#include "randomize/stratified_permutation.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <ranges>
#include <utility>

namespace driversweep::randomize {
namespace {

/// In a sweep, every background lesion proposes one swap. Copy-number matrices are denser, so more proposals fail.
constexpr std::size_t mutation_sweep_count = 3;
constexpr std::size_t copy_number_sweep_count = 12;

/// 0 for 1 event, 1 for 2 to 7, 2 for 8 to 31, and so on.
std::size_t get_size_class(std::uint32_t event_count) {
  return static_cast<std::size_t>(std::bit_width(event_count)) / 2;
}

}  // namespace

StratifiedPermutation::StratifiedPermutation(const BlockMatrix& matrix, const Strata& strata)
    : strata_(strata.size()), lesion_count_{matrix.get_lesion_sizes().size()} {
  for (const auto [index, stratum] : std::views::enumerate(strata_))
    stratum.patients.assign_range(strata.get_patients(static_cast<StratumId>(index)));
  const Cohort& carriers = matrix.get_carriers();
  std::vector<std::optional<BlockId>> last_blocks(strata.size());
  std::uint32_t lesion_index = 0;
  for (const BlockId block : std::views::iota(0UZ, carriers.get_gene_count()) | std::views::transform(to_gene_id))
    for (const SampleId patient : carriers.altered[block]) {
      const StratumId stratum_id = strata.get_stratum(patient, matrix.is_copy_number(block));
      Stratum& stratum = strata_[to_index(stratum_id)];
      if (std::exchange(last_blocks[to_index(stratum_id)], block) != block)
        stratum.cell_count += stratum.patients.size();
      stratum.sweep_count = matrix.is_copy_number(block) ? copy_number_sweep_count : mutation_sweep_count;
      const std::size_t size_class = get_size_class(matrix.get_lesion_sizes()[lesion_index]);
      if (stratum.background_lesions.size() <= size_class) stratum.background_lesions.resize(size_class + 1);
      (strata.is_background(block, stratum_id) ? stratum.background_lesions[size_class] : stratum.independent_lesions)
          .push_back({LesionId{lesion_index++},
                      static_cast<std::uint32_t>(stratum.cell_count - stratum.patients.size()),
                      static_cast<std::uint32_t>(std::ranges::lower_bound(stratum.patients, patient) -
                                                 stratum.patients.begin())});
    }
}

LesionTargets StratifiedPermutation::draw_targets(RandomStream& random) const {
  std::vector<SampleId> targets(lesion_count_);
  for (const Stratum& stratum : strata_) {
    permute_independent_lesions(stratum, random, targets);
    swap_background_lesions(stratum, random, targets);
  }
  return make_lesion_targets(std::move(targets));
}

/// A partial Fisher-Yates shuffle of the patients for each row.
void StratifiedPermutation::permute_independent_lesions(const Stratum& stratum, RandomStream& random,
                                                        std::span<SampleId> targets) {
  std::vector<SampleId> patients = stratum.patients;
  const auto is_same_row = [](const Lesion& a, const Lesion& b) { return a.row_offset == b.row_offset; };
  for (const auto row : stratum.independent_lesions | std::views::chunk_by(is_same_row))
    for (std::size_t index = 0; const Lesion& lesion : row) {
      std::swap(patients[index], patients[index + random.draw_below(patients.size() - index)]);
      targets[to_index(lesion.id)] = patients[index++];
    }
}

/// A swap is rejected if it gives a patient two lesions of one block. Each proposal is its own inverse, so the
/// stationary distribution is uniform.
void StratifiedPermutation::swap_background_lesions(const Stratum& stratum, RandomStream& random,
                                                    std::span<SampleId> targets) {
  std::vector<std::vector<Lesion>> lesions_by_class = stratum.background_lesions;
  std::vector<std::uint8_t> cells(stratum.cell_count);
  std::uint8_t* const is_occupied = cells.data();
  for (const Lesion& lesion : lesions_by_class | std::views::join) is_occupied[lesion.row_offset + lesion.column] = 1;
  for (std::size_t sweep = 0; sweep < stratum.sweep_count; ++sweep)
    for (const std::span<Lesion> lesions : lesions_by_class)
      for (Lesion& lesion : lesions) {
        Lesion& partner = lesions[random.draw_below(lesions.size())];
        const Lesion first = lesion;
        const Lesion second = partner;
        is_occupied[first.row_offset + first.column] = is_occupied[second.row_offset + second.column] = 0;
        // Branchless, because rejections are unpredictable: `mask` is 0 if the swap is rejected.
        const std::uint32_t mask =
            (is_occupied[first.row_offset + second.column] | is_occupied[second.row_offset + first.column]) - 1U;
        const std::uint32_t difference = (first.column ^ second.column) & mask;
        lesion.column = first.column ^ difference;
        partner.column = second.column ^ difference;
        is_occupied[first.row_offset + (first.column ^ difference)] = 1;
        is_occupied[second.row_offset + (second.column ^ difference)] = 1;
      }
  for (const Lesion& lesion : lesions_by_class | std::views::join)
    targets[to_index(lesion.id)] = stratum.patients[lesion.column];
}

}  // namespace driversweep::randomize
