clport_tests(checker
  SOURCES dialect_test.cpp evidence_test.cpp interface_test.cpp limits_test.cpp
    pointer_uses_test.cpp rules_test.cpp
  PRIVATE clport_checker clport_harness)
add_dependencies(checker_tests clport)
