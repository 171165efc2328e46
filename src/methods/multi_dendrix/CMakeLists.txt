target_sources(driversweep_methods PRIVATE
  multi_dendrix.cpp
)
