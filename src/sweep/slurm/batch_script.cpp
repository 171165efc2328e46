#include "sweep/slurm/batch_script.hpp"

#include <algorithm>
#include <cctype>
#include <format>

#include "driversweep/core/error.hpp"
#include "io/text/shell_quote.hpp"

namespace driversweep::sweep {
namespace {

constexpr std::string_view script_template =
#include "slurm_template.inc"
    ;

/// sbatch splits its directives at spaces, ends them at #, and honours quotes and backslashes.
std::string format_sbatch_directive(const std::string& name, const std::string& value) {
  const std::string option = (name.size() == 1 ? "-" : "--") + name;
  if (std::ranges::any_of(name + value, [](unsigned char character) { return std::iscntrl(character) != 0; }))
    throw InputError{option, 0, "its value contains a tab or a newline, which sbatch cannot read; use another name"};
  std::string escaped_value;
  for (const char character : value)
    escaped_value += character == '"' || character == '\\' ? std::string{'\\', character} : std::string{character};
  if (value.find_first_of(" #'\"\\") != std::string::npos) escaped_value = '"' + escaped_value + '"';
  return std::format("#SBATCH {}{}{}\n", option, value.empty() ? "" : name.size() == 1 ? " " : "=", escaped_value);
}

void replace_line(std::string& script, std::string_view line, const std::string& text) {
  script.replace(script.find(line), line.size(), text);
}

}  // namespace

std::string render_batch_script(const BatchJob& job) {
  std::string directives;
  for (const auto& [name, value] : job.options) directives += format_sbatch_directive(name, value);
  std::string script{script_template};
  // Replace the later placeholder first, so that user text is never searched for a placeholder.
  replace_line(script, "# @SETTINGS@\n",
               std::format("program={}\nresults={}\nparts={}\nsweep_text={}\n",
                           io::quote_shell_argument(job.program_path), io::quote_shell_argument(job.results_path),
                           job.partition_count, io::quote_shell_argument(job.sweep_text)));
  replace_line(script, "# @OPTIONS@\n", directives);
  return script;
}

}  // namespace driversweep::sweep
