// Parsing and defaults of sbatch options.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <optional>
#include <string_view>

#include "driversweep/core/error.hpp"
#include "sweep/slurm/batch_script.hpp"

namespace driversweep::sweep {
namespace {

constexpr double seconds_per_minute = 60;
constexpr double seconds_per_hour = 60 * seconds_per_minute;

/// Normalizes a short option, so that it overrides its long form from the sweep file, also in the saved script.
std::string get_long_option_name(char short_option) {
  constexpr auto names = std::to_array<std::pair<char, const char*>>(
      {{'a', "array"},        {'A', "account"},       {'b', "begin"},  {'c', "cpus-per-task"}, {'C', "constraint"},
       {'d', "dependency"},   {'D', "chdir"},         {'e', "error"},  {'J', "job-name"},      {'L', "licenses"},
       {'m', "distribution"}, {'M', "clusters"},      {'n', "ntasks"}, {'N', "nodes"},         {'o', "output"},
       {'p', "partition"},    {'q', "qos"},           {'t', "time"},   {'w', "nodelist"},      {'W', "wait"},
       {'x', "exclude"},      {'G', "gpus"},          {'H', "hold"},   {'k', "no-kill"},       {'O', "overcommit"},
       {'Q', "quiet"},        {'s', "oversubscribe"}, {'v', "verbose"}});
  for (const auto& [short_name, name] : names)
    if (short_name == short_option) return name;
  return {short_option};
}

/// sbatch accepts at most one of these.
constexpr std::array memory_option_names{"mem", "mem-per-cpu", "mem-per-gpu"};

/// Sets option `name`, and removes the options that conflict with it.
void set_option(SlurmOptions& options, const std::string& name, std::string value) {
  if (std::ranges::contains(memory_option_names, name))
    for (const char* memory_option : memory_option_names) options.erase(memory_option);
  if (name == "requeue" || name == "no-requeue") options.erase(name == "requeue" ? "no-requeue" : "requeue");
  options[name] = std::move(value);
}

/// Sets the flags with which a cluster of short options, such as -HQn4, starts. Returns the index of the first option
/// that takes a value, or the size of `argument`.
std::size_t add_short_flags(SlurmOptions& options, std::string_view argument) {
  const std::size_t end_index = std::min(argument.find_first_not_of("HkOQsvW", 1), argument.size());
  for (const char flag : argument.substr(1, end_index - 1)) set_option(options, get_long_option_name(flag), "");
  return end_index;
}

/// The leading number of option `name`, such as 2 for `--nodes=2-4`; 1 if there is none.
double parse_option_count(const SlurmOptions& options, const std::string& name) {
  return options.contains(name) ? std::max(1.0, std::strtod(options.at(name).c_str(), nullptr)) : 1.0;
}

/// Converts M, M:S, H:M:S, D-H, D-H:M or D-H:M:S to seconds. A keyword such as UNLIMITED gives 0, as in Slurm.
double parse_time_limit(const std::string& time) {
  const bool has_days = time.find('-') != std::string::npos;
  constexpr std::array<double, 4> unit_seconds{24 * seconds_per_hour, seconds_per_hour, seconds_per_minute, 1};
  std::size_t unit_index = has_days ? 0 : std::ranges::count(time, ':') == 2 ? 1 : 2;
  double seconds = 0;
  for (std::size_t offset = 0; unit_index < unit_seconds.size() && offset < time.size(); ++unit_index) {
    seconds += unit_seconds.at(unit_index) * std::strtod(time.c_str() + offset, nullptr);
    offset = std::min(time.find_first_of("-:", offset), time.size()) + 1;
  }
  return seconds;
}

/// Targets a run time of one hour, capped at `max_rank_count` to limit the queue wait.
double choose_rank_count(const BatchJob& job, const Plan& plan) {
  constexpr double max_rank_count = 64;
  const double target_rank_count =
      std::min({std::ceil(plan.core_seconds / seconds_per_hour), static_cast<double>(plan.task_count), max_rank_count});
  return std::max(job.partition_count > 1 ? 1 : target_rank_count, parse_option_count(job.options, "nodes"));
}

/// Twice the estimate plus a margin. A longer run is split into requeued allocations, which are scheduled sooner.
std::string choose_time_limit(const BatchJob& job, const Plan& plan) {
  constexpr double margin_seconds = 10 * seconds_per_minute;
  constexpr double max_allocation_seconds = 4 * seconds_per_hour;
  const double rank_count = job.options.contains("ntasks") ? parse_option_count(job.options, "ntasks")
                                                           : parse_option_count(job.options, "nodes") *
                                                                 parse_option_count(job.options, "ntasks-per-node");
  const double parallel_seconds = (plan.core_seconds - plan.serial_seconds) / (rank_count * job.partition_count);
  const double serial_seconds = plan.serial_seconds + plan.max_task_seconds;
  const double seconds = std::min(2 * (parallel_seconds + serial_seconds) + margin_seconds,
                                  std::max(max_allocation_seconds, 4 * serial_seconds));
  // sbatch rejects a time limit below --time-min.
  const double min_seconds = job.options.contains("time-min") ? parse_time_limit(job.options.at("time-min")) : 0;
  const auto minutes = static_cast<std::int64_t>(std::ceil(std::max(seconds, min_seconds) / seconds_per_minute));
  return std::format("{}:{:02}:00", minutes / 60, minutes % 60);
}

/// 1.5 times the measured memory per rank, plus `merge_megabytes`.
std::string choose_memory_limit(const Plan& plan) {
  constexpr double merge_megabytes = 500;
  return std::format("{:.0f}M", 100 * std::ceil((1.5 * plan.megabytes_per_rank + merge_megabytes) / 100));
}

/// Slurm may send the signal up to 60 s early, so a short job gets a short lead time.
std::string format_signal_option(const std::string& time) {
  constexpr double max_lead_seconds = 2 * seconds_per_minute;
  const double limit_seconds = parse_time_limit(time);
  return std::format("B:USR1@{:.0f}", limit_seconds > 0
                                          ? std::clamp(limit_seconds / 4, seconds_per_minute / 4, max_lead_seconds)
                                          : max_lead_seconds);
}

/// Slurm expands % in a log path unless the path contains a backslash; doubling escapes either character.
std::string make_log_path(const BatchJob& job) {
  const bool has_backslash = job.results_path.find('\\') != std::string::npos;
  std::string name;
  for (const char character : job.results_path)
    name.append(character == (has_backslash ? '\\' : '%') ? 2 : 1, character);
  return name + (job.partition_count > 1 && !has_backslash ? ".%a.log" : ".log");
}

void add_resource_options(BatchJob& job, const std::function<Plan()>& compute_plan) {
  std::optional<Plan> cached_plan;
  const auto get_plan = [&]() -> const Plan& {
    return cached_plan ? *cached_plan : cached_plan.emplace(compute_plan());
  };
  SlurmOptions& options = job.options;
  const auto has_option = [&](const char* name) { return options.contains(name); };
  if (std::ranges::none_of(std::array{"ntasks", "ntasks-per-node", "ntasks-per-gpu"}, has_option))
    options.emplace("ntasks", std::format("{:.0f}", choose_rank_count(job, get_plan())));
  if (!options.contains("time")) options.emplace("time", choose_time_limit(job, get_plan()));
  if (std::ranges::none_of(memory_option_names, has_option))
    options.emplace("mem-per-cpu", choose_memory_limit(get_plan()));
}

}  // namespace

void add_sbatch_arguments(SlurmOptions& options, std::span<const std::string> arguments) {
  for (std::size_t argument_index = 0; argument_index < arguments.size(); ++argument_index) {
    const std::string& argument = arguments[argument_index];
    if (argument.size() < 2 || argument.front() != '-' || argument == "--")
      throw InputError{argument + " is no option of sbatch; after --, give options such as --partition=short"};
    const bool is_long = argument[1] == '-';
    const std::size_t name_begin = is_long ? 2 : add_short_flags(options, argument);
    if (name_begin == argument.size()) continue;
    const std::size_t name_end = is_long ? std::min(argument.find('='), argument.size()) : name_begin + 1;
    const std::string name = is_long ? argument.substr(2, name_end - 2) : get_long_option_name(argument[name_begin]);
    std::string value = name_end < argument.size() ? argument.substr(is_long ? name_end + 1 : name_end) : "";
    if (name_end == argument.size() && argument_index + 1 < arguments.size() &&
        !arguments[argument_index + 1].starts_with('-'))
      value = arguments[++argument_index];
    set_option(options, name, std::move(value));
  }
}

void add_default_options(BatchJob& job, const std::function<Plan()>& compute_plan) {
  SlurmOptions& options = job.options;
  if (options.contains("array"))
    throw InputError{"an array of sbatch would run the whole sweep in each job; give --array N to submit itself"};
  add_resource_options(job, compute_plan);
  if (job.partition_count > 1) options.emplace("array", std::format("1-{}", job.partition_count));
  if (!options.contains("no-requeue")) options.emplace("requeue", "");
  options.emplace("job-name", "driversweep-" + std::filesystem::path{job.results_path}.stem().string());
  options.emplace("output", make_log_path(job));
  options.emplace("open-mode", "append");
  options.emplace("signal", format_signal_option(options.at(options.contains("time-min") ? "time-min" : "time")));
}

}  // namespace driversweep::sweep
