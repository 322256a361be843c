clport_tests(model
  SOURCES cache_test.cpp layering_test.cpp model_test.cpp
  PRIVATE clport_messages clport_documents)
add_dependencies(model_tests clport)
