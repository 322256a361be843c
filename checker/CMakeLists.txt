add_subdirectory(rules)

# What the front end and the rules share: one parse of a program, and a place to report on it.
clport_library(checker_unit
  SOURCES alignment.cpp build_options.cpp builtins.cpp joined_source.cpp reporter.cpp resources.cpp
    unit.cpp variance.cpp
  PUBLIC clport_vendors clang_cpp)
clport_embed(clport_checker_unit language_files language/*)

clport_library(checker
  SOURCES check_cache.cpp checker.cpp dialect.cpp findings.cpp file_uses.cpp front_end.cpp interface.cpp recorders.cpp server.cpp
    pointer_uses.cpp traits.cpp
  PUBLIC clport_messages clport_vendors
  PRIVATE clport_rules)
# Compiled in, so that an installed clport depends on no folder of clang's.
clport_embed(clport_checker clang_header_files ${CLANG_OPENCL_HEADER_DIR}/opencl-c-base.h)
