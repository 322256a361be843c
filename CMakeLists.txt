cmake_minimum_required(VERSION 3.22)
project(clport VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Tells whether OpenCL kernels build, launch and give the right answer on other devices")

set(CLPORT_LLVM_VERSION 16 CACHE STRING "Major version of the libclang-cpp to build against")
option(CLPORT_BUILD_TESTS "Build the tests and offer the benchmarks" ON)
option(CLPORT_WARNINGS_AS_ERRORS "Treat the compiler's warnings as errors" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The time goes to clang and the drivers; higher levels double the build and gain nothing.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(support)
add_subdirectory(model)
add_subdirectory(vendors)
clport_shareable(support model messages vendors)
add_subdirectory(kernels)
add_subdirectory(generator)
add_subdirectory(checker)
add_subdirectory(harness)
add_subdirectory(report)
add_subdirectory(cli)
include(cmake/Install.cmake)

if(CLPORT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
