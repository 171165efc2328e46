target_sources(driversweep_methods PRIVATE
  dendrix.cpp
  sampler.cpp
)
