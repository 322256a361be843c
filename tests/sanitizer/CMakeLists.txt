clport_tests(sanitizer
  SOURCES device_test.cpp images_test.cpp kernels_test.cpp suites_test.cpp
  PRIVATE clport_documents clport_harness)
add_dependencies(sanitizer_tests clport)
