# Everything that the build needs: the compiled libraries, then those that are only headers.
include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)

# Packages of the headers alone come without a CMake file.
find_path(BOOST_INCLUDE_DIR boost/version.hpp REQUIRED)
add_library(boost_headers INTERFACE IMPORTED)
target_include_directories(boost_headers INTERFACE ${BOOST_INCLUDE_DIR})

# Header-only, because the shared toml++ would exchange streams and exceptions with the system's libstdc++.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(toml_headers INTERFACE IMPORTED)
target_include_directories(toml_headers INTERFACE ${TOML_INCLUDE_DIR})
