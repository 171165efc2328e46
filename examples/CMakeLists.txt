cmake_minimum_required(VERSION 4.4)
project(find_modules LANGUAGES CXX)

if(NOT TARGET driversweep::driversweep)
  find_package(driversweep REQUIRED)
endif()

add_executable(find_modules find_modules.cpp)
target_link_libraries(find_modules PRIVATE driversweep::driversweep)
# Required where the system's libstdc++ is older than the compiler's. PETSc's dependencies load the system's, so the
# static copy must not be exported.
target_link_options(find_modules PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-static-libstdc++;LINKER:--exclude-libs=libstdc++.a>")
