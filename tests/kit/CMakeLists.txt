clport_library(test_kit SOURCES kit.cpp PUBLIC clport_support GTest::gmock)
target_compile_options(clport_test_kit PRIVATE -O0)
target_compile_definitions(clport_test_kit PRIVATE
  CLPORT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLPORT_BINARY_DIR="${PROJECT_BINARY_DIR}")
