#include "methods/driverwalk/sites.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <tuple>
#include <utility>

namespace driversweep::methods::driverwalk {
namespace {

constexpr double min_protein_length = 100;
constexpr double burden_pseudocount = 2;

/// A mutation reduced to its sort key. From the most significant bit, `site` holds: the codon (or, with bit 32 set, the
/// position), and the consequence.
struct SiteEntry {
  std::uint64_t site = 0;
  std::uint32_t patient = 0;

  auto operator<=>(const SiteEntry&) const = default;

  [[nodiscard]] std::uint64_t get_location() const { return site >> 8; }
  [[nodiscard]] std::uint32_t get_codon() const {
    return get_location() >> 32 == 0 ? static_cast<std::uint32_t>(get_location()) : 0;
  }
  [[nodiscard]] Consequence get_consequence() const { return static_cast<Consequence>(site & 0xff); }
};

SiteEntry make_entry(const PatientMutation& mutation) {
  const std::uint64_t location =
      mutation.codon > 0 || mutation.position == 0 ? mutation.codon : (std::uint64_t{1} << 32) | mutation.position;
  return {location << 8 | to_index(mutation.consequence), mutation.patient};
}

/// Neutral mutations fall on a patient in proportion to the burden b, and selected ones in proportion to √b.
std::vector<double> compute_burden_ratios(std::vector<double> burdens) {
  double burden_sum = 0;
  double root_sum = 0;
  for (const double burden : burdens) {
    burden_sum += burden;
    root_sum += std::sqrt(burden);
  }
  for (double& burden : burdens) burden = burden_sum / (root_sum * std::sqrt(burden));
  return burdens;
}

/// The burden ratios of each patient, for substitutions at index 0 and for indels at index 1.
std::array<std::vector<double>, 2> compute_burden_ratios(std::span<const PatientMutation> mutations,
                                                         std::size_t patient_count) {
  std::vector<double> substitutions(patient_count, burden_pseudocount);
  std::vector<double> indels(patient_count);
  for (const PatientMutation& mutation : mutations)
    ++(is_indel(mutation.consequence) ? indels : substitutions)[mutation.patient];
  const double mean = std::reduce(substitutions.begin(), substitutions.end()) / static_cast<double>(patient_count);
  for (auto&& [indel, substitution] : std::views::zip(indels, substitutions))
    indel += burden_pseudocount * substitution / mean;
  return {compute_burden_ratios(std::move(substitutions)), compute_burden_ratios(std::move(indels))};
}

/// The largest of k distinct uniform codons underestimates the length by the factor k / (k + 1).
double estimate_protein_length(std::span<const SiteEntry> sorted_entries) {
  std::uint32_t max_codon = 0;
  double codon_count = 0;
  for (const SiteEntry& entry : sorted_entries)
    if (entry.get_codon() > max_codon) {
      max_codon = entry.get_codon();
      ++codon_count;
    }
  return codon_count == 0 ? 0 : std::max(min_protein_length, max_codon * (codon_count + 1) / codon_count);
}

/// `last_genes` holds, for each patient and count, the gene that last counted the patient, plus 1.
void count_patients(std::span<const SiteEntry> entries, MutatedGene& gene,
                    std::vector<std::array<std::size_t, 3>>& last_genes) {
  constexpr std::array<std::size_t, consequence_count> count_indices{0, 1, 2, 2, 1};
  const std::array counts{&gene.silent_count, &gene.missense_count, &gene.truncating_count};
  const std::size_t marker = to_index(gene.gene) + 1;
  for (const SiteEntry& entry : entries) {
    const std::size_t count_index = count_indices[to_index(entry.get_consequence())];
    if (std::exchange(last_genes[entry.patient][count_index], marker) != marker) ++*counts[count_index];
  }
}

}  // namespace

SiteTable tabulate_sites(std::span<const PatientMutation> mutations, std::size_t gene_count,
                         std::size_t patient_count) {
  std::vector<std::uint32_t> offsets(gene_count + 1);
  std::vector<std::pair<std::uint32_t, std::uint16_t>> locations(gene_count);
  for (const PatientMutation& mutation : mutations) {
    const std::size_t gene_index = to_index(mutation.gene);
    ++offsets[gene_index + 1];
    locations[gene_index] = std::max(locations[gene_index], {mutation.position, mutation.chromosome});
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<SiteEntry> all_entries(mutations.size());
  std::vector<std::uint32_t> write_offsets = offsets;
  for (const PatientMutation& mutation : mutations)
    all_entries[write_offsets[to_index(mutation.gene)]++] = make_entry(mutation);

  const auto burden_ratios = compute_burden_ratios(mutations, patient_count);
  std::vector<std::array<std::size_t, 3>> last_genes(patient_count);
  SiteTable table{.genes = {}, .sites = {}, .patient_count = patient_count};
  table.sites.reserve(mutations.size());
  for (std::size_t gene_index = 0; gene_index < gene_count; ++gene_index) {
    std::span entries{all_entries.data() + offsets[gene_index], all_entries.data() + offsets[gene_index + 1]};
    if (entries.empty()) continue;
    std::ranges::sort(entries);
    // Without a location, equal entries are distinct mutations, as a hypermutated patient has in a long gene.
    const auto is_duplicate = [](const SiteEntry& a, const SiteEntry& b) { return a == b && a.get_location() != 0; };
    entries = {entries.begin(), std::ranges::unique(entries, is_duplicate).begin()};

    MutatedGene& gene = table.genes.emplace_back();
    gene.gene = to_gene_id(gene_index);
    std::tie(gene.position, gene.chromosome) = locations[gene_index];
    gene.protein_length = estimate_protein_length(entries);
    count_patients(entries, gene, last_genes);
    gene.first_site = static_cast<std::uint32_t>(table.sites.size());
    const auto is_same_site = [](const SiteEntry& a, const SiteEntry& b) {
      return a.site == b.site && a.get_location() != 0;
    };
    for (const auto site_entries : entries | std::views::chunk_by(is_same_site)) {
      const SiteEntry& first = site_entries.front();
      Site site{first.get_consequence(), first.get_location() != 0, static_cast<std::uint32_t>(site_entries.size()), 0};
      for (const SiteEntry& entry : site_entries)
        site.burden_ratio += burden_ratios[is_indel(site.consequence) ? 1 : 0][entry.patient];
      site.burden_ratio /= site.patient_count;
      table.sites.push_back(site);
      ++gene.site_counts[to_index(site.consequence)];
      const bool can_be_hotspot =
          site.consequence == Consequence::missense || site.consequence == Consequence::in_frame;
      if (can_be_hotspot && site.patient_count > gene.hotspot.patient_count)
        gene.hotspot = {first.get_codon(), site.patient_count};
    }
    gene.end_site = static_cast<std::uint32_t>(table.sites.size());
  }
  return table;
}

}  // namespace driversweep::methods::driverwalk
