#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace driversweep {

using Value = std::variant<std::int64_t, double, std::string>;

/// The earliest computation stage that depends on a parameter.
enum class Stage : std::uint8_t {
  start,  ///< The method's random starts, and all later stages.
  task,   ///< The expensive computation, such as a diffusion.
  point,  ///< Only the post-processing of the task's result, such as a cut.
};

/// The meaning of a parameter to the code outside its method, which never selects a parameter by name.
enum class Role : std::uint8_t {
  none,
  size_limit,  ///< Cuts the result at a maximum number of genes.
  threshold,   ///< Cuts the result at a score. A point with a `size_limit` reports the score that it reached.
};

/// A parameter of a method. Flags, sweep keys, validation, help, tasks and columns are derived from it.
struct Parameter {
  enum class Kind : std::uint8_t { integer, real, choice };

  std::string_view name;
  std::string_view help;
  Kind kind = Kind::real;
  Stage stage = Stage::task;
  Role role = Role::none;
  std::optional<Value> default_value{};  ///< If std::nullopt, the parameter is unset unless the user specifies it.
  double minimum = 0;
  double maximum = std::numeric_limits<double>::max();
  bool is_open_range = false;  ///< If true, `minimum` and `maximum` are exclusive bounds.
  std::vector<std::string_view> choices{};
  /// Parameters with the same label, such as the two cut criteria, are mutually exclusive at a point: the grid is the
  /// union of their values, not the product. A default applies only if none of them is specified.
  std::string_view alternative_group{};
  bool is_always_stored = false;  ///< If true, every results file has a column for it, whichever methods ran.
};

/// Values of parameters by name. Each has the type of its parameter's kind.
struct Settings {
  std::map<std::string, Value, std::less<>> values;

  [[nodiscard]] bool contains(std::string_view name) const { return values.contains(name); }
  /// These throw std::logic_error if `name` is unset.
  [[nodiscard]] std::int64_t get_integer(std::string_view name) const;
  [[nodiscard]] double get_real(std::string_view name) const;
  [[nodiscard]] const std::string& get_choice(std::string_view name) const;

  bool operator==(const Settings&) const = default;
  void serialize(auto& archive) { archive(values); }
};

}  // namespace driversweep
