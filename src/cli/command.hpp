#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "driversweep/core/names.hpp"
#include "driversweep/core/table.hpp"
#include "sweep/config/sweep.hpp"

namespace driversweep::cli {

enum class ExitStatus : std::uint8_t {
  success = 0,
  failure = 1,
  bad_input = 2,
  stopped = 3,  ///< Stopped early; completed tasks are saved.
};

/// An option or a positional argument. The parser, --help, the man page and completion are generated from it.
struct Option {
  enum class Kind : std::uint8_t {
    flag,      ///< Takes no value.
    text,      ///< One value.
    integer,   ///< One integer in [minimum, maximum].
    real,      ///< One number in [minimum, maximum].
    repeated,  ///< One value per occurrence.
    list,      ///< One or more values.
    trailing,  ///< The arguments after `--`.
  };

  std::string name;  ///< "--output"; without dashes, such as "RESULTS", it is positional.
  std::string help;
  Kind kind = Kind::text;
  std::string placeholder{};  ///< The value's placeholder in the help, such as "FILE".
  std::string default_value{};
  char short_name = 0;  ///< The short option, such as 'o'.
  bool is_required = false;
  std::vector<std::string> choices{};
  double minimum = 0;
  double maximum = std::numeric_limits<std::int32_t>::max();
  std::string group = "Options";  ///< Its heading in the help.

  [[nodiscard]] bool is_positional() const { return !name.starts_with('-'); }
  [[nodiscard]] bool takes_several_values() const {
    return kind == Kind::repeated || kind == Kind::list || kind == Kind::trailing;
  }
  /// Returns `help` followed by `choices`, and `default_value` or "(required)".
  [[nodiscard]] std::string format_description() const;
  /// Returns the value syntax that follows `name` on a command line, such as "FILE ...".
  [[nodiscard]] std::string format_value_name() const;
};

/// Which sweep keys a command accepts, from flags and from an optional sweep file after its positional arguments.
enum class SweepScope : std::uint8_t {
  none,
  inputs,  ///< The input files and the seed. Any of them may be absent.
  full,    ///< Also the methods, their grids and the replicates. Mutations and a network are required.
};

/// Command-line values, validated against a command's options. `name` is always an Option::name.
struct Arguments {
  std::map<std::string, std::vector<std::string>, std::less<>> values;  ///< Explicit values, or else defaults.
  SweepScope sweep_scope = SweepScope::none;
  bool is_embedded = false;  ///< True if the caller is not the program; see sweep::RunOptions::is_embedded.

  [[nodiscard]] bool has_value(std::string_view name) const { return values.contains(name); }
  /// Empty if the option has no value.
  [[nodiscard]] std::string get_string(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> get_strings(std::string_view name) const;
  /// These throw if the option has no value.
  [[nodiscard]] std::int64_t get_integer(std::string_view name) const;
  [[nodiscard]] double get_real(std::string_view name) const;

  /// Reads the sweep file, overrides its keys with the flags and validates the result. Throws InputError.
  [[nodiscard]] sweep::Sweep load_sweep() const;
};

/// Every table that a command can print, with the names that its gene lists refer to.
struct CommandTables {
  Tables tables;
  GeneNames genes;
};

struct Command {
  std::string name;
  std::string summary;                  ///< One line, without a full stop.
  std::string details{};                ///< Complete sentences.
  std::vector<std::string> examples{};  ///< Complete command lines.
  std::vector<Option> options{};
  SweepScope sweep_scope = SweepScope::none;
  /// An exception is printed as one message, and ends the program with ExitStatus::bad_input if it
  /// is an InputError, else with ExitStatus::failure.
  ExitStatus (*run)(const Arguments& arguments) = nullptr;
  /// Set for a command that prints a table: computes what `run` prints, and writes only to standard error.
  CommandTables (*compute_tables)(const Arguments& arguments) = nullptr;
  bool is_hidden = false;  ///< If true, the help omits the command.
};

}  // namespace driversweep::cli
