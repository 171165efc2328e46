#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/formats/mutations/calls.hpp"

namespace driversweep::io {

/// The kind of calls in a file, as known before it is read.
enum class CallKind : std::uint8_t {
  any,
  copy_number,  ///< Every call is a copy-number call, including the 1s of a 0/1 matrix.
  gistic,       ///< A matrix with values from -2 to 2, even if only 0 and 1 occur.
};

struct CallOptions {
  CallKind kind = CallKind::any;
  bool is_in_directory = false;  ///< If true, a file that names no sample is named after its file name.
};

/// Adds the calls of a file in any supported format. Rejects a file that no format recognises.
void read_mutations(LoadContext& context, const Source& source, CallOptions options, Calls& calls);

/// Returns the path of the amp_genes or del_genes file, as `file_prefix` says, that belongs to GISTIC's all_lesions
/// file `path`; empty if the name of `path` lacks "all_lesions".
[[nodiscard]] std::string get_peak_gene_path(const std::string& path, std::string_view file_prefix);

}  // namespace driversweep::io
