target_sources(driversweep_methods PRIVATE
  hotnet2.cpp
  multi_heat_modules.cpp
)
