cmake_minimum_required(VERSION 4.4)
project(driversweep VERSION 0.3.0 LANGUAGES C CXX
        DESCRIPTION "Cancer driver modules and pathways that survive a change of parameters, network or chance")

option(DRIVERSWEEP_TESTS "Build the tests and benchmarks" ON)
option(DRIVERSWEEP_REPORT "Build the HTML report, which needs Node.js" ON)
option(DRIVERSWEEP_PYTHON "Build the Python package, which needs pybind11" OFF)
option(DRIVERSWEEP_WERROR "Treat warnings as errors" OFF)
option(DRIVERSWEEP_FUZZ "Build the libFuzzer targets, which need Clang" OFF)

if(DRIVERSWEEP_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
elseif(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "driversweep needs GCC 16 or later, not ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}; "
                      "scripts/build installs it from conda-forge")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${DRIVERSWEEP_WERROR}>:-Werror>)
# The executables must start where libstdc++ is older than the compiler's, as on Debian 12. The static copy is not
# exported, because PETSc's dependencies load the system's and crash on a mixture of the two; for the same reason, link
# no shared library whose interface has C++ standard types. libgcc stays shared, so that there is one unwinder. The
# sanitizers of a Debug build require the shared libstdc++.
add_link_options("$<$<NOT:$<CONFIG:Debug>>:-static-libstdc++;LINKER:--exclude-libs=libstdc++.a>")
# std::format calls a bfloat16 conversion that Debian 12's libgcc_s lacks. libgcc.a has it, and has no unwinder.
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -lgcc")

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

foreach(layer core numerics diffusion graph randomize io methods analysis store report sweep cli)
  add_subdirectory(src/${layer})
endforeach()

# The public API: include/, and each method's typed interface as <driversweep/methods/NAME/NAME.hpp>.
add_library(driversweep INTERFACE)
add_library(driversweep::driversweep ALIAS driversweep)
target_link_libraries(driversweep INTERFACE driversweep_methods driversweep_io)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/driversweep)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/methods ${PROJECT_BINARY_DIR}/include/driversweep/methods SYMBOLIC)
target_include_directories(driversweep INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

include(cmake/install.cmake)

if(DRIVERSWEEP_PYTHON)
  add_subdirectory(python)
endif()

if(DRIVERSWEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(examples)
endif()
if(DRIVERSWEEP_TESTS OR DRIVERSWEEP_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
