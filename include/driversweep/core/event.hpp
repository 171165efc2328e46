#pragma once

#include <cstdint>
#include <string>

#include "driversweep/core/ids.hpp"
#include "driversweep/core/mutation.hpp"
#include "driversweep/core/sparse_rows.hpp"

namespace driversweep {

/// An index into Study::events.
enum class EventId : std::uint32_t {};

enum class EventKind : std::uint8_t {
  mutation,  ///< The counted point mutations of one gene.
  amplification,
  deletion,
  copy_number,  ///< An amplification or deletion whose direction the input does not give.
  fusion
};

[[nodiscard]] constexpr bool is_copy_number(EventKind kind) {
  return kind != EventKind::mutation && kind != EventKind::fusion;
}

/// An alteration that affects all of `genes` in the same samples: a gene's point mutations, its copy-number calls in
/// one direction, a GISTIC peak, or a fusion of two partners.
struct Event {
  EventKind kind = EventKind::mutation;
  Genes genes;
  Chromosome chromosome = 0;
  std::string name{};  ///< The input's label, such as a peak's cytoband; empty if it has none.

  bool operator==(const Event&) const = default;
  void serialize(auto& archive) { archive(kind, genes, chromosome, name); }
};

/// The samples that carry each event.
using EventSamples = SparseRows<EventId, SampleId>;

}  // namespace driversweep
