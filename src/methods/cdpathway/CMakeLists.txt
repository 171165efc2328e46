target_sources(driversweep_methods PRIVATE
  cdpathway.cpp
  factorization.cpp
)
