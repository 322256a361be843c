clport_tests(cli SOURCES cache_test.cpp check_test.cpp fix_test.cpp run_test.cpp PRIVATE clport_documents)
add_dependencies(cli_tests clport)
