#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace driversweep {

/// Invalid user input. The message states the cause and, after a semicolon, the fix.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// Formats "file:line: message", or "file: message" if `line` is 0.
  InputError(const std::string& file, std::size_t line, const std::string& message)
      : std::runtime_error{file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + message} {}
};

}  // namespace driversweep
