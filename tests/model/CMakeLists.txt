clport_tests(model SOURCES layering_test.cpp model_test.cpp PRIVATE clport_messages clport_documents)
add_dependencies(model_tests clport)
