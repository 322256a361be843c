clport_tests(native
  SOURCES calibrate_test.cpp capture_test.cpp explain_test.cpp logs_test.cpp native_test.cpp
  PRIVATE clport_documents clport_logs)
add_dependencies(native_tests clport)
