target_sources(driversweep_methods PRIVATE
  correlations.cpp
  mdpfinder.cpp
)
