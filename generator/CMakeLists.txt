# Each folder is one operation, listed in operations.cpp.
file(GLOB operation_sources CONFIGURE_DEPENDS */*.cpp)

clport_library(generator
  SOURCES arithmetic.cpp assembler.cpp faults.cpp fitting.cpp generator.cpp operations.cpp
    parameters.cpp sampler.cpp simplification.cpp suite_group.cpp suites.cpp templates.cpp
    ${operation_sources}
  PUBLIC clport_model
  PRIVATE clport_kernels)
target_include_directories(clport_generator SYSTEM PRIVATE
  ${MUSTACHE_INCLUDE_DIR} ${KISSFFT_INCLUDE_DIR})
# References are the part of a run that is neither clang nor a driver.
target_compile_options(clport_generator PRIVATE -O2)
