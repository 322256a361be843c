clport_tests(packaging SOURCES action_test.cpp completion_test.cpp install_test.cpp matrix_test.cpp)
add_dependencies(packaging_tests clport)
