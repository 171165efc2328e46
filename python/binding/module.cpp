// driversweep._core: the commands and the results file. The package's `call_library` wraps every call that does work.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "analysis/summary.hpp"
#include "call_context.hpp"
#include "cli/commands.hpp"
#include "cli/parse.hpp"
#include "data_frames.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/core/version.hpp"
#include "methods/registry.hpp"
#include "sweep/exported_tables.hpp"
#include "sweep/open_results.hpp"

namespace driversweep::python {
namespace {

namespace py = pybind11;

using OptionValues = decltype(cli::Arguments::values);
using ReleaseGil = py::call_guard<py::gil_scoped_release>;

auto call_without_gil(auto function) {
  const py::gil_scoped_release release;
  return function();
}

const cli::Command& find_command(const std::string& name) {
  static const std::vector<cli::Command> commands = cli::make_commands();
  const auto command = std::ranges::find(commands, name, &cli::Command::name);
  if (command == commands.end()) throw py::key_error{name};
  return *command;
}

cli::Arguments make_arguments(const cli::Command& command, OptionValues values) {
  return cli::complete_arguments(command, {.values = std::move(values), .is_embedded = true});
}

void run_command(const std::string& name, OptionValues values) {
  const cli::Command& command = find_command(name);
  command.run(make_arguments(command, std::move(values)));
}

py::dict compute_tables(const std::string& name, OptionValues values) {
  const cli::Command& command = find_command(name);
  if (command.compute_tables == nullptr) throw py::value_error{name + " computes no tables"};
  const cli::CommandTables result =
      call_without_gil([&] { return command.compute_tables(make_arguments(command, std::move(values))); });
  py::dict tables;
  for (const auto& [table_name, table] : result.tables)
    tables[decode_text(table_name)] = convert_table(table, result.genes);
  return tables;
}

/// A results file that is closed explicitly: the garbage collector may run while another thread calls HDF5.
class ResultsHandle {
 public:
  explicit ResultsHandle(const std::string& path) : file_{sweep::open_results(path)} {}

  [[nodiscard]] std::string get_partial_warning() const { return file_.value().get_partial_warning(); }

  [[nodiscard]] std::vector<std::string> list_tables() const {
    const Table tables = sweep::ExportedTables{file_.value()}.list_tables();
    return tables.get_texts("table") | std::ranges::to<std::vector>();
  }

  [[nodiscard]] py::dict read_table(const std::string& name, const std::vector<std::string>& conditions) const {
    const Table table = call_without_gil([&] {
      const sweep::ExportedTables tables{file_.value()};
      if (const std::string note = tables.describe_empty_table(name); !note.empty()) std::cerr << note + "\n";
      return tables.read_table(name, conditions);
    });
    return convert_table(table, file_.value().get_genes());
  }

  [[nodiscard]] std::string format_summary() const {
    const store::ResultsFile& file = file_.value();
    return file.get_row_count("points") == 0 ? ""
                                             : analysis::format_summary(file, file.get_study(), methods::get_methods());
  }

  void close() { file_.reset(); }

 private:
  std::optional<store::ResultsFile> file_;
};

void bind_errors(py::module_& module) {
  static const py::handle input_error = PyErr_NewExceptionWithDoc(
      "driversweep.InputError", "An argument or an input is invalid.", PyExc_ValueError, nullptr);
  module.attr("InputError") = input_error;
  // pybind11's own translation fails on a message that is not UTF-8.
  py::register_local_exception_translator([](std::exception_ptr exception) {
    try {
      std::rethrow_exception(std::move(exception));
    } catch (const InputError& error) {
      py::set_error(input_error, decode_text(error.what()));
    } catch (const py::builtin_exception&) {
      throw;
    } catch (const std::runtime_error& error) {
      py::set_error(PyExc_RuntimeError, decode_text(error.what()));
    }
  });
}

void bind_commands(py::module_& module) {
  using cli::Option;
  py::class_<Option>{module, "Option"}
      .def_readonly("name", &Option::name)
      .def_readonly("placeholder", &Option::placeholder)
      .def_property_readonly("description", &Option::format_description)
      .def_property_readonly("is_flag", [](const Option& option) { return option.kind == Option::Kind::flag; })
      .def_property_readonly("is_positional", &Option::is_positional)
      .def_property_readonly("takes_several_values", &Option::takes_several_values);
  py::class_<CallContext>{module, "CallContext"}
      .def(py::init())
      .def("activate", &CallContext::activate)
      .def("deactivate", &CallContext::deactivate)
      .def("cancel", &CallContext::cancel)
      .def("take_output", [](CallContext& context) { return decode_text(context.take_output()); })
      .def("take_messages", [](CallContext& context) { return decode_text(context.take_messages()); });
  module.def("list_options", [](const std::string& name) { return find_command(name).options; });
  module.def("run_command", run_command, ReleaseGil{});
  module.def("compute_tables", compute_tables);
  module.def("write_columns", write_columns);
}

void bind_results(py::module_& module) {
  py::class_<ResultsHandle>{module, "ResultsFile"}
      .def(py::init([](const std::string& path) { return call_without_gil([&] { return ResultsHandle{path}; }); }))
      .def_property_readonly("partial_warning", &ResultsHandle::get_partial_warning)
      .def("list_tables", &ResultsHandle::list_tables, ReleaseGil{})
      .def("read_table", &ResultsHandle::read_table)
      .def("format_summary", &ResultsHandle::format_summary, ReleaseGil{})
      .def("close", &ResultsHandle::close);
}

}  // namespace
}  // namespace driversweep::python

PYBIND11_MODULE(_core, module) {
  module.attr("version") = driversweep::get_version();
  module.attr("missing_integer") = driversweep::missing_integer;
  driversweep::python::bind_errors(module);
  driversweep::python::bind_commands(module);
  driversweep::python::bind_results(module);
}
