target_sources(driversweep_methods PRIVATE
  candidates.cpp
  exact_search.cpp
  output.cpp
  prices.cpp
  rounds.cpp
  sample_sets.cpp
  set_enumerator.cpp
)
install(FILES exclusive_sets.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/driversweep/methods/exclusive_sets)
