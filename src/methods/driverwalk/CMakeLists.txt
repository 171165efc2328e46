target_sources(driversweep_methods PRIVATE
  background.cpp
  dataset_evidence.cpp
  drivers_table.cpp
  driverwalk.cpp
  evidence.cpp
  modules.cpp
  peaks.cpp
  ranking.cpp
  recurrence.cpp
  selection.cpp
  sites.cpp
)
