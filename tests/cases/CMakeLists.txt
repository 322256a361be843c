clport_tests(case_files SOURCES case_file_test.cpp piglit_test.cpp PRIVATE clport_generator clport_harness)

clport_tests(users_cases
  SOURCES comparing_test.cpp devices_test.cpp reduce_test.cpp running_test.cpp stress_test.cpp
  PRIVATE clport_documents)
add_dependencies(users_cases_tests clport)
