#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/random.hpp"
#include "methods/driverwalk/sites.hpp"

namespace driversweep::testing {

using methods::driverwalk::Consequence;
using methods::driverwalk::PatientMutation;

/// A cohort without selection. Protein lengths and gene rates vary, and the first patient has 30 times the burden.
struct NeutralCohort {
  static constexpr std::size_t gene_count = 600;
  static constexpr std::uint32_t patient_count = 100;

  explicit NeutralCohort(std::uint64_t seed, double mutations_per_codon = 0.012) : random{seed, "neutral cohort"} {
    for (std::size_t gene = 0; gene < gene_count; ++gene) {
      const auto length = static_cast<std::uint32_t>(200 * std::pow(10, random.draw_uniform()));
      const double rate = mutations_per_codon * (0.5 + random.draw_uniform());
      for (std::uint32_t codon = 1; codon <= length; ++codon) {
        if (random.draw_uniform() >= rate) continue;
        const std::uint32_t draw = random.draw_below(patient_count + 29);
        add_mutation(gene, draw < patient_count ? draw : 0, codon, draw_consequence());
      }
    }
  }

  void add_mutation(std::size_t gene, std::uint32_t patient, std::uint32_t codon, Consequence consequence) {
    mutations.push_back({.gene = to_gene_id(gene),
                         .patient = patient,
                         .codon = codon,
                         .position = static_cast<std::uint32_t>(100'000 * (1 + gene)) + 3 * codon,
                         .chromosome = 1,
                         .consequence = consequence});
  }

  /// Mutates `gene` in `count` patients from `first_patient` on: at one codon if `codon_step` is 0.
  void add_driver(std::size_t gene, Consequence consequence, std::uint32_t count, std::uint32_t codon_step,
                  std::uint32_t first_patient = 1) {
    for (std::uint32_t index = 0; index < count; ++index)
      add_mutation(gene, first_patient + index, 12 + index * codon_step, consequence);
  }

  Consequence draw_consequence() {
    const double draw = random.draw_uniform();
    return draw < 0.25   ? Consequence::silent
           : draw < 0.88 ? Consequence::missense
           : draw < 0.95 ? Consequence::nonsense
           : draw < 0.99 ? Consequence::frameshift
                         : Consequence::in_frame;
  }

  RandomStream random;
  std::vector<PatientMutation> mutations;
};

}  // namespace driversweep::testing
