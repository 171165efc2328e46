#include "methods/registry.hpp"

#include <algorithm>
#include <utility>
#include <vector>

// Generated from the add_method() lines of CMakeLists.txt.
#include "builtin_methods.hpp"

namespace driversweep::methods {
namespace {

std::vector<Method>& get_registry() {
  static std::vector<Method> registry = make_builtin_methods();
  return registry;
}

}  // namespace

std::span<const Method> get_methods() { return get_registry(); }

const Method* find_method(std::string_view name) {
  const auto iterator = std::ranges::find(get_registry(), name, &Method::name);
  return iterator == get_registry().end() ? nullptr : &*iterator;
}

std::vector<const Method*> get_default_methods() { return {find_method("driverwalk"), find_method("mexcowalk")}; }

const Method& get_default_pathway_method() {
  return *std::ranges::find_if(get_registry(), [](const Method& method) { return method.inputs.uses_pathways; });
}

void register_method(Method method) { get_registry().push_back(std::move(method)); }

}  // namespace driversweep::methods
