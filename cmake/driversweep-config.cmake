# find_package(driversweep) gives the target driversweep::driversweep.
include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/driversweep-targets.cmake)
