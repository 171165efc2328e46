#include "methods/memcover/overlaps.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "driversweep/core/error.hpp"

namespace driversweep::methods::memcover {
namespace {

// A batch is stored as one list of numbers: for each edge its maximum overlap, then its counts for overlaps 0 to that
// maximum. The first cell holds the bit width of a number; the other cells are bit-packed.
constexpr std::string_view packed_table_name = "permuted_histograms";
constexpr int cell_bits = 63;  // A table's integers are never negative.

Table pack_numbers(std::span<const std::uint32_t> numbers) {
  const int bits_per_number = std::bit_width(std::reduce(numbers.begin(), numbers.end(), 1U, std::bit_or{}));
  std::vector<std::int64_t> cells{bits_per_number};
  int used_bits = cell_bits;
  for (const std::int64_t number : numbers) {
    if (used_bits + bits_per_number > cell_bits) {
      cells.push_back(0);
      used_bits = 0;
    }
    cells.back() |= number << used_bits;
    used_bits += bits_per_number;
  }
  return Table{std::vector<Column>{{"packed", std::move(cells)}}};
}

class Unpacker {
 public:
  explicit Unpacker(const Table& table)
      : cells_{table.get_integers("packed")}, bits_per_number_{static_cast<int>(cells_.front())} {}

  std::uint32_t read_number() {
    if (used_bits_ + bits_per_number_ > cell_bits) {
      ++cell_index_;
      used_bits_ = 0;
    }
    const std::int64_t remaining_bits = cells_[cell_index_] >> std::exchange(used_bits_, used_bits_ + bits_per_number_);
    return static_cast<std::uint32_t>(remaining_bits & ((std::int64_t{1} << bits_per_number_) - 1));
  }

 private:
  std::span<const std::int64_t> cells_;
  int bits_per_number_;
  std::size_t cell_index_ = 0;
  int used_bits_ = cell_bits;
};

void add_exceedances(const Table& histograms, std::span<const std::uint32_t> overlaps,
                     std::span<ExceedanceCounts> exceedances) {
  Unpacker unpacker{histograms};
  for (std::size_t edge = 0; edge < overlaps.size(); ++edge)
    for (std::uint32_t overlap = 0, max_overlap = unpacker.read_number(); overlap <= max_overlap; ++overlap) {
      const std::uint32_t cohort_count = unpacker.read_number();
      exceedances[edge].greater_count += overlap < overlaps[edge] ? cohort_count : 0;
      exceedances[edge].tied_count += overlap == overlaps[edge] ? cohort_count : 0;
    }
}

}  // namespace

OverlapCounter::OverlapCounter(const Cohort& margins, const Network& network)
    : marked_(margins.get_sample_count()), overlaps_(network.get_edge_count()) {
  // Sort neighbours by alteration count, so that the row-end branch is predictable.
  const auto get_frequency_key = [&](GeneId gene) { return std::pair{margins.altered[gene].size(), gene}; };
  for (std::size_t gene = 0; gene < network.get_gene_count(); ++gene) {
    Genes row;
    for (const GeneId neighbour : network.neighbours[to_gene_id(gene)])
      if (get_frequency_key(neighbour) < get_frequency_key(to_gene_id(gene))) row.push_back(neighbour);
    std::ranges::sort(row, {}, get_frequency_key);
    rarer_neighbours_.push_row(row);
  }
  edge_indices_.reserve(network.get_edge_count());
  for (const Edge& edge : network.get_edges()) {
    const auto [rarer_gene, more_frequent_gene] = std::ranges::minmax(edge.a, edge.b, {}, get_frequency_key);
    const GeneId& entry = *std::ranges::lower_bound(rarer_neighbours_[more_frequent_gene],
                                                    get_frequency_key(rarer_gene), {}, get_frequency_key);
    edge_indices_.push_back(static_cast<std::uint32_t>(&entry - rarer_neighbours_.entries.data()));
  }
}

// A gene's samples are marked once for all its edges to rarer genes.
std::span<const std::uint32_t> OverlapCounter::count_overlaps(const Cohort& cohort) {
  std::uint8_t* const marked = marked_.data();
  auto output_iterator = overlaps_.begin();
  for (std::size_t index = 0; index < rarer_neighbours_.get_row_count(); ++index) {
    const GeneId gene = to_gene_id(index);
    if (rarer_neighbours_[gene].empty()) continue;
    for (const SampleId sample : cohort.altered[gene]) marked[to_index(sample)] = 1;
    for (const GeneId rarer_gene : rarer_neighbours_[gene]) {
      const std::span<const SampleId> samples = cohort.altered[rarer_gene];
      *output_iterator++ =
          std::transform_reduce(samples.begin(), samples.end(), 0U, std::plus{},
                                [marked](SampleId sample) { return std::uint32_t{marked[to_index(sample)]}; });
    }
    for (const SampleId sample : cohort.altered[gene]) marked[to_index(sample)] = 0;
  }
  return overlaps_;
}

void OverlapHistograms::add_overlaps(std::span<const std::uint32_t> overlaps) {
  for (std::size_t edge = 0; edge < overlaps.size(); ++edge) {
    if (overlaps[edge] < dense_bin_count) {
      ++dense_counts_[edge * dense_bin_count + overlaps[edge]];
      continue;
    }
    std::vector<std::uint32_t>& counts = overflow_counts_[edge];
    const std::size_t overflow_index = overlaps[edge] - dense_bin_count;
    if (counts.size() <= overflow_index) counts.resize(overflow_index + 1);
    ++counts[overflow_index];
  }
}

Tables OverlapHistograms::to_tables(std::span<const std::uint32_t> edge_indices) const {
  std::vector<std::uint32_t> numbers;
  std::vector<std::uint32_t> counts;
  for (const std::size_t edge : edge_indices) {
    const auto small_counts = std::span{dense_counts_}.subspan(edge * dense_bin_count, dense_bin_count);
    counts.assign(small_counts.begin(), small_counts.end());
    if (const auto overflow_entry = overflow_counts_.find(edge); overflow_entry != overflow_counts_.end())
      counts.insert(counts.end(), overflow_entry->second.begin(), overflow_entry->second.end());
    while (counts.size() > 1 && counts.back() == 0) counts.pop_back();
    numbers.push_back(static_cast<std::uint32_t>(counts.size() - 1));
    numbers.insert(numbers.end(), counts.begin(), counts.end());
  }
  Tables tables;
  tables.emplace(packed_table_name, pack_numbers(numbers));
  return tables;
}

std::vector<ExceedanceCounts> count_exceedances(std::span<const Tables> batches,
                                                std::span<const std::uint32_t> overlaps) {
  std::vector<ExceedanceCounts> exceedances(overlaps.size());
  for (const Tables& batch : batches) {
    const auto iterator = batch.find(packed_table_name);
    if (iterator == batch.end() || iterator->second.get_row_count() == 0)
      throw InputError{"the stored MEMCover permutations were written by version 0.1.0; run again with --overwrite"};
    add_exceedances(iterator->second, overlaps, exceedances);
  }
  return exceedances;
}

}  // namespace driversweep::methods::memcover
