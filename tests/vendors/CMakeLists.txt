clport_tests(vendors SOURCES launch_check_test.cpp targets_test.cpp PRIVATE clport_vendors)
