add_layer(methods
  LAYERS numerics graph randomize
  SOURCES
    registry.cpp
    common/heat_solver.cpp
    common/hotnet.cpp
    common/hotnet_consensus.cpp
    common/hotnet_solver.cpp
)

add_subdirectory(exclusive_sets)

# Registers the method in the directory `name`. Its CMakeLists.txt adds its sources, and its `name`.hpp, which is
# installed, declares its typed interface and make_method().
macro(add_method name)
  add_subdirectory(${name})
  install(FILES ${name}/${name}.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/driversweep/methods/${name})
  string(APPEND method_includes "#include \"methods/${name}/${name}.hpp\"\n")
  string(APPEND method_calls "      ${name}::make_method(),\n")
endmacro()

# The registry. Tables list the methods in this order.
add_method(mexcowalk)
add_method(hotnet2)
add_method(hierarchical_hotnet)
add_method(memcover)
add_method(cdpminer)
add_method(dendrix)
add_method(mdpfinder)
add_method(multi_dendrix)
add_method(comdp)
add_method(mcss)
add_method(cdpathway)
add_method(driverwalk)

configure_file(builtin_methods.hpp.in generated/builtin_methods.hpp @ONLY)
target_include_directories(driversweep_methods PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
install(FILES common/heat_source.hpp common/hotnet.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/driversweep/methods/common)
