#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include "driversweep/core/method.hpp"

// Connects a method's typed interface to sweeps: Settings become its Options, and its Result becomes a PointResult
// through a function `PointResult to_point_result(Result)` in the namespace of Result.
namespace driversweep::methods {

/// A parameter, and the member of `Options` that holds its value.
template <class Options>
struct OptionBinding {
  Parameter parameter;
  std::function<void(Options&, const Settings&)> assign_option;
};

namespace detail {

template <class T>
struct OptionType : std::type_identity<T> {};
template <class T>
struct OptionType<std::optional<T>> : std::type_identity<T> {};

template <class T>
Value to_value(T option, const Parameter& parameter) {
  if constexpr (std::is_enum_v<T>)
    return std::string{parameter.choices.at(to_index(option))};
  else if constexpr (std::is_integral_v<T>)
    return static_cast<std::int64_t>(option);
  else
    return option;
}

template <class T>
T read_option(const Settings& settings, const Parameter& parameter) {
  if constexpr (std::is_enum_v<T>)
    return static_cast<T>(std::ranges::find(parameter.choices, settings.get_choice(parameter.name)) -
                          parameter.choices.begin());
  else if constexpr (std::is_integral_v<T>)
    return static_cast<T>(settings.get_integer(parameter.name));
  else
    return settings.get_real(parameter.name);
}

template <class Options>
Options to_options(const Settings& settings, const std::vector<OptionBinding<Options>>& bindings) {
  Options options;
  for (const OptionBinding<Options>& binding : bindings) binding.assign_option(options, settings);
  return options;
}

template <class Options, class Result>
class SolverAdapter final : public Solver {
 public:
  SolverAdapter(std::unique_ptr<BasicSolver<Options, Result>> solver, std::vector<OptionBinding<Options>> bindings)
      : solver_{std::move(solver)}, bindings_{std::move(bindings)} {}

  Tables run_start(const Dataset& dataset, const Settings& settings, std::uint32_t index) override {
    return solver_->run_start(dataset, to_options(settings, bindings_), index);
  }

  SolverResult solve_points(const Dataset& dataset, std::span<const Settings> points,
                            std::span<const Tables> starts) override {
    std::vector<Options> options;
    options.reserve(points.size());
    for (const Settings& point : points) options.push_back(to_options(point, bindings_));
    BasicSolverResult<Result> typed = solver_->solve_points(dataset, options, starts);
    SolverResult result{{}, std::move(typed.universe), std::move(typed.tables), typed.solve_count};
    for (Result& point_result : typed.point_results)
      result.point_results.push_back(to_point_result(std::move(point_result)));
    return result;
  }

  std::vector<double> compute_edge_weights(const Dataset& dataset, const Settings& point,
                                           std::span<const Edge> edges) override {
    return solver_->compute_edge_weights(dataset, to_options(point, bindings_), edges);
  }

 private:
  std::unique_ptr<BasicSolver<Options, Result>> solver_;
  std::vector<OptionBinding<Options>> bindings_;
};

}  // namespace detail

/// Binds `parameter` to `member`, whose type gives Parameter::kind and whose initializer gives the default. An
/// enumeration lists its names in Parameter::choices, in order. An optional member is empty if the parameter is unset.
template <class Options, class Member>
[[nodiscard]] OptionBinding<Options> bind_option(Member Options::* member, Parameter parameter) {
  using T = detail::OptionType<Member>::type;
  using enum Parameter::Kind;
  parameter.kind = std::is_enum_v<T> ? choice : std::is_integral_v<T> ? integer : real;
  if (const std::optional<T> default_option = Options{}.*member)
    parameter.default_value = detail::to_value(*default_option, parameter);
  return {parameter, [member, parameter](Options& options, const Settings& settings) {
            if (settings.contains(parameter.name))
              options.*member = detail::read_option<T>(settings, parameter);
            else if constexpr (!std::is_same_v<T, Member>)
              (options.*member).reset();
          }};
}

/// Completes `method` with the parameters of `bindings` and with the type-erased forms of the two functions.
template <class Options, class Result>
[[nodiscard]] Method adapt_method(Method method,
                                  std::unique_ptr<BasicSolver<Options, Result>> (*make_solver)(const Study&,
                                                                                               const SolverOptions&),
                                  const std::vector<OptionBinding<std::type_identity_t<Options>>>& bindings,
                                  std::uint32_t (*get_start_count)(const std::type_identity_t<Options>&) = nullptr) {
  for (const OptionBinding<Options>& binding : bindings) method.parameters.push_back(binding.parameter);
  method.make_solver = [=](const Study& study, const SolverOptions& options) {
    return std::make_unique<detail::SolverAdapter<Options, Result>>(make_solver(study, options), bindings);
  };
  if (get_start_count)
    method.get_start_count = [=](const Settings& point) {
      return get_start_count(detail::to_options(point, bindings));
    };
  return method;
}

/// One group without method-specific cells for each of `modules`.
[[nodiscard]] inline std::vector<GeneGroup> to_gene_groups(std::vector<Genes> modules) {
  std::vector<GeneGroup> groups;
  groups.reserve(modules.size());
  for (Genes& module : modules) groups.push_back({std::move(module)});
  return groups;
}

}  // namespace driversweep::methods
