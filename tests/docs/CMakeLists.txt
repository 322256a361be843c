clport_tests(docs SOURCES commands_test.cpp)
add_dependencies(docs_tests clport)
