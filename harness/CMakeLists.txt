# The worker needs this part too.
clport_library(drivers SOURCES drivers.cpp PUBLIC clport_support)
add_subdirectory(worker)
if(CLPORT_WORKER_ONLY)
  return()
endif()
add_subdirectory(layer)
add_subdirectory(sanitizer)

clport_library(harness
  SOURCES check_client.cpp consensus.cpp devices.cpp diff.cpp elements.cpp judge.cpp observed.cpp
    oracles.cpp patterns.cpp remote.cpp stress/changes.cpp stress/litter.cpp stress/rewriting.cpp
    worker_client.cpp
  PUBLIC clport_cases clport_drivers clport_messages)
# The judge visits every element of every output.
target_compile_options(clport_harness PRIVATE -O2)

clport_library(reproducer
  SOURCES reproducer/c_program.cpp reproducer/witness.cpp
  PUBLIC clport_harness)
clport_embed(clport_reproducer reproducer_files reproducer/*.in)
