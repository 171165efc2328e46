# The extension module. The build tree's python/ is an importable copy of the package.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
                OUTPUT_VARIABLE pybind11_directory OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(pybind11 3.1 REQUIRED CONFIG HINTS ${pybind11_directory})

set(package_directory ${CMAKE_CURRENT_BINARY_DIR}/driversweep)
Python_add_library(driversweep_python MODULE WITH_SOABI
  binding/call_context.cpp
  binding/data_frames.cpp
  binding/module.cpp
)
configure_unity_build(driversweep_python)
set_target_properties(driversweep_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package_directory} CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
target_link_libraries(driversweep_python PRIVATE driversweep_cli pybind11::headers)
# The module has its own libstdc++, so it shares neither symbols nor pybind11's state with other modules.
target_compile_definitions(driversweep_python PRIVATE PYBIND11_COMPILER_TYPE="_driversweep")
target_link_options(driversweep_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/binding/exports.map)
# Unlike a RUNPATH, an RPATH leaves the interpreter's in effect. A conda interpreter then supplies its own OpenSSL and
# Expat; had this module loaded the system's older ones, `import ssl` would fail.
target_link_options(driversweep_python PRIVATE LINKER:--disable-new-dtags)

file(MAKE_DIRECTORY ${package_directory})
file(GLOB package_files CONFIGURE_DEPENDS driversweep/*.py driversweep/*.pyi driversweep/py.typed)
foreach(file IN LISTS package_files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package_directory}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS driversweep_python DESTINATION driversweep COMPONENT python)
  install(TARGETS driversweep_program DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
