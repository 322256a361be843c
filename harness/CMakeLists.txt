clport_library(harness
  SOURCES check_client.cpp devices.cpp diff.cpp elements.cpp judge.cpp oracles.cpp patterns.cpp
    worker_client.cpp
  PUBLIC clport_messages)

add_subdirectory(worker)
