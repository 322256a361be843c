add_subdirectory(pipeline)

clport_program(clport
  SOURCES check.cpp check_server.cpp common.cpp devices.cpp explain.cpp rule_pages.cpp
    case_flags.cpp export.cpp init.cpp reduce.cpp gen.cpp main.cpp run.cpp targets.cpp
          completion.cpp gate.cpp manual.cpp report.cpp
  PRIVATE clport_authoring clport_calibration clport_checker clport_pipeline clport_report CLI11::CLI11)
target_compile_definitions(clport PRIVATE CLPORT_VERSION="${PROJECT_VERSION}")
add_dependencies(clport clport-worker clport-sanitizer)

add_subdirectory(pipeline/exec)
target_sources(clport PRIVATE exec.cpp)
target_link_libraries(clport PRIVATE clport_exec)
