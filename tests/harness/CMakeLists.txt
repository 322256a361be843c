clport_tests(harness SOURCES judge_test.cpp worker_test.cpp PRIVATE clport_harness)
add_dependencies(harness_tests clport-worker)
