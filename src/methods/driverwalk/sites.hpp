#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "driversweep/core/ids.hpp"

namespace driversweep::methods::driverwalk {

/// The variant classes that the model distinguishes. The first three are substitutions, the last two indels.
enum class Consequence : std::uint8_t { silent, missense, nonsense, frameshift, in_frame };
inline constexpr std::size_t consequence_count = 5;

/// One value for each Consequence.
using ConsequenceValues = std::array<double, consequence_count>;

constexpr bool is_indel(Consequence consequence) { return consequence >= Consequence::frameshift; }

[[nodiscard]] constexpr double sum_substitutions(const ConsequenceValues& values) {
  return values[0] + values[1] + values[2];
}
[[nodiscard]] constexpr double sum_indels(const ConsequenceValues& values) { return values[3] + values[4]; }

struct PatientMutation {
  GeneId gene{};
  std::uint32_t patient = 0;   ///< The samples of one patient share this index, and count once.
  std::uint32_t codon = 0;     ///< 0 if unknown.
  std::uint32_t position = 0;  ///< On the chromosome; 0 if unknown.
  std::uint16_t chromosome = 0;
  Consequence consequence = Consequence::missense;
};

/// The mutations of one consequence at one codon, or at one position where the codon is unknown.
struct Site {
  Consequence consequence = Consequence::missense;
  bool has_location = true;  ///< If false, the site is one mutation whose recurrence is unobservable.
  std::uint32_t patient_count = 0;
  /// The mean, over its patients, of P(patient | selected mutation) / P(patient | neutral mutation).
  double burden_ratio = 1;
};

/// The missense or in-frame site of a gene with the most patients.
struct Hotspot {
  std::uint32_t codon = 0;  ///< 0 if unknown.
  std::uint32_t patient_count = 0;
};

struct MutatedGene {
  GeneId gene{};
  std::uint32_t first_site = 0;  ///< Its sites are SiteTable::sites[first_site, end_site).
  std::uint32_t end_site = 0;
  std::uint32_t position = 0;  ///< The largest mutated position; 0 if unknown.
  std::uint16_t chromosome = 0;
  double protein_length = 0;  ///< Estimated from the mutated codons; 0 if there are none.
  ConsequenceValues site_counts{};
  std::uint32_t silent_count = 0;      ///< Patients with a silent mutation.
  std::uint32_t missense_count = 0;    ///< Patients with a missense mutation or an in-frame indel.
  std::uint32_t truncating_count = 0;  ///< Patients with a nonsense, splice site or frameshift mutation.
  Hotspot hotspot;
};

struct SiteTable {
  std::vector<MutatedGene> genes;  ///< Sorted by id; only the genes with a mutation.
  std::vector<Site> sites;
  std::size_t patient_count = 0;

  [[nodiscard]] std::span<const Site> get_sites(const MutatedGene& gene) const {
    return std::span{sites}.subspan(gene.first_site, gene.end_site - gene.first_site);
  }
};

/// Groups `mutations` by gene and site. The result does not depend on their order.
[[nodiscard]] SiteTable tabulate_sites(std::span<const PatientMutation> mutations, std::size_t gene_count,
                                       std::size_t patient_count);

}  // namespace driversweep::methods::driverwalk
