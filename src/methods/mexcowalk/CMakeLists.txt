target_sources(driversweep_methods PRIVATE
  mexcowalk.cpp
  mexcowalk_weights.cpp
  neighbourhood_coverage.cpp
)
