// Any text is either rejected or produces a sweep whose resolved text round-trips.

#include <cstdlib>

#include "driversweep/core/error.hpp"
#include "methods/registry.hpp"
#include "sweep/config/sweep_file.hpp"

namespace driversweep::methods {

/// The real methods require PETSc. This stub has one parameter of each kind.
std::span<const Method> get_methods() {
  using enum Parameter::Kind;
  static const Method method{
      .name = "cdpminer",
      .title = "",
      .citation = "",
      .inputs = {.networks = NetworkUse::each, .uses_pathways = true},
      .parameters =
          {{.name = "beta", .help = "", .default_value = 0.4, .maximum = 1, .is_open_range = true},
           {.name = "without", .help = "", .kind = choice, .default_value = "none", .choices = {"none", "rna"}},
           {.name = "k_total", .help = "", .kind = integer, .stage = Stage::point, .alternative_group = "cut"},
           {.name = "delta", .help = "", .stage = Stage::point, .default_value = 0.1, .alternative_group = "cut"}},
      .randomizations = {}};
  return {&method, 1};
}

const Method* find_method(std::string_view /*name*/) { return get_methods().data(); }

const Method& get_default_pathway_method() { return get_methods().front(); }

}  // namespace driversweep::methods

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace driversweep;
  const std::string text(bytes, bytes + size);
  std::string resolved_text;
  try {
    // If the first byte is '-', the remaining text is parsed as the argument of --set.
    const bool is_assignment = text.starts_with('-');
    resolved_text = sweep::resolve_sweep(is_assignment ? sweep::parse_assignment(text.substr(1), "--set")
                                                       : sweep::parse_document(text, "/none/a.toml"))
                        .text;
  } catch (const InputError&) {
    return 0;
  }
  if (sweep::parse_sweep(resolved_text).text != resolved_text) std::abort();
  return 0;
}
