#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace driversweep::cli {

/// Either a command to run with its arguments, or a `text` to print, such as the help.
struct ParsedCommandLine {
  const Command* command = nullptr;
  Arguments arguments{};
  std::string text{};
};

/// `tokens` excludes the program name. Throws InputError on invalid usage.
[[nodiscard]] ParsedCommandLine parse_command_line(std::vector<std::string> tokens, std::span<const Command> commands);

/// Validates the values of `arguments`, which come from another source than a command line, and adds the defaults.
/// Throws InputError.
[[nodiscard]] Arguments complete_arguments(const Command& command, Arguments arguments);

}  // namespace driversweep::cli
