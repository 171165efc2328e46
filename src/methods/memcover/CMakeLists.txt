target_sources(driversweep_methods PRIVATE
  cover.cpp
  memcover.cpp
  overlaps.cpp
  post_processing.cpp
  weights.cpp
)
