clport_tests(checker
  SOURCES dialect_test.cpp evidence_test.cpp limits_test.cpp rules_test.cpp
  PRIVATE clport_checker clport_harness)
add_dependencies(checker_tests clport)
target_sources(checker_tests PRIVATE pointer_uses_test.cpp)
