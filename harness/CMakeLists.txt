# The worker needs this part too.
clport_library(drivers SOURCES drivers.cpp PUBLIC clport_support)
add_subdirectory(worker)
if(CLPORT_WORKER_ONLY)
  return()
endif()

clport_library(harness
  SOURCES check_client.cpp devices.cpp diff.cpp elements.cpp judge.cpp oracles.cpp patterns.cpp
    remote.cpp worker_client.cpp
  PUBLIC clport_drivers clport_messages)
