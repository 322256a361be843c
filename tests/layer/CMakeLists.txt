clport_tests(layer
  SOURCES bookkeeping_test.cpp builds_test.cpp hazards_test.cpp process_test.cpp
    recording_test.cpp threads_test.cpp
  PRIVATE clport_bookkeeping clport_cases clport_documents)
add_dependencies(layer_tests clport)
add_subdirectory(hosts)
