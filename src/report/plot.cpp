#include "report/plot.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <format>
#include <limits>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "driversweep/core/error.hpp"
#include "io/text/text.hpp"
#include "report/interaction_matrix.hpp"
#include "report/json.hpp"
#include "report/page_data.hpp"
#include "report/page_template.hpp"

namespace driversweep::report {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using OwnedFile = std::unique_ptr<std::FILE, CloseFile>;

/// Returns an unlinked file that contains `content`, positioned at its start.
OwnedFile create_temporary_file(std::string_view content) {
  OwnedFile file{std::tmpfile()};
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0)
    throw std::system_error{errno, std::generic_category(), "cannot write a temporary file"};
  return file;
}

struct ProcessResult {
  int wait_status = 0;
  std::string output;
};

/// Runs `arguments` from PATH, without a shell, with `input` as standard input. `package` is named if it is missing.
ProcessResult run_process(std::vector<std::string> arguments, std::string_view input, std::string_view package) {
  const OwnedFile input_file = create_temporary_file(input);
  const OwnedFile output_file = create_temporary_file("");
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input_file.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_file.get()), STDOUT_FILENO);
  pid_t child_pid = 0;
  const int spawn_error = posix_spawnp(&child_pid, pointers.front(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  ProcessResult result;
  if (spawn_error != 0 || waitpid(child_pid, &result.wait_status, 0) != child_pid)
    throw std::runtime_error{std::format("cannot run {}; install {} and put it on PATH", arguments.front(), package)};

  const int descriptor = fileno(output_file.get());
  result.output.resize(static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END)));
  if (pread(descriptor, result.output.data(), result.output.size(), 0) != std::ssize(result.output))
    throw std::system_error{errno, std::generic_category(), "cannot read a temporary file"};
  return result;
}

std::string_view extract_page_script() {
  constexpr std::string_view start_tag = "<script>";
  const std::string_view page = get_page_template();
  const std::size_t begin = page.find(start_tag) + start_tag.size();
  return page.substr(begin, page.rfind("</script>") - begin);
}

std::string format_request(const PlotRequest& request) {
  nlohmann::json object{{"figure", request.figure}, {"width", request.width}};
  if (request.module) object["module"] = *request.module;
  if (request.score) object["score"] = *request.score;
  if (request.null_model) object["nullModel"] = *request.null_model;
  if (request.axes) object["axes"] = *request.axes;
  return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// `data` is the JSON that the page's script reads.
std::string render_image(const std::string& data, const PlotRequest& request) {
  const std::string script = std::format("globalThis.plotRequest = {};\nglobalThis.plotData = {};\n{}",
                                         format_request(request), data, extract_page_script());
  const ProcessResult svg = run_process({"node", "-"}, script, "Node.js 26");
  if (WIFEXITED(svg.wait_status) && WEXITSTATUS(svg.wait_status) == 2) throw InputError{svg.output};
  if (svg.wait_status != 0) throw std::runtime_error{"node failed to draw the figure; it must be Node.js 26 or later"};
  if (request.format == "svg") return svg.output;

  const std::string zoom = request.format == "png" ? "3.125" : "1";  // 300 pixels per inch.
  const ProcessResult image = run_process({"rsvg-convert", "--format", request.format, "--zoom", zoom}, svg.output,
                                          "librsvg (in Debian, librsvg2-bin)");
  if (image.wait_status != 0) throw std::runtime_error{"rsvg-convert failed to convert the figure; write an .svg file"};
  return image.output;
}

}  // namespace

std::string get_image_format(const std::filesystem::path& path) {
  require_report_support();
  std::string format = io::to_lower_case(path.extension().string()).erase(0, 1);
  if (format != "svg" && format != "pdf" && format != "png")
    throw InputError{path.string(), 0, "the extension gives the image format; use .svg, .pdf or .png"};
  return format;
}

std::string render_plot(const ReportInputs& inputs, const PlotRequest& request) {
  constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
  return render_image(build_page_data(inputs, {.max_page_bytes = unlimited,
                                               .max_listed_points = 100'000,
                                               .max_detailed_points = 1,
                                               .max_alterations = unlimited,
                                               .has_gene_pairs = request.figure == "interactions"}),
                      request);
}

std::string render_interaction_plot(const Table& interactions, const std::string& format) {
  return render_image(to_json({{"gene_pairs", select_matrix_pairs(interactions)}}, PageData::fine_digit_count),
                      {.figure = "interactions", .format = format});
}

}  // namespace driversweep::report
