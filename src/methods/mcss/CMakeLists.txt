target_sources(driversweep_methods PRIVATE
  mcss.cpp
  relaxation.cpp
)
