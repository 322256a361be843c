add_subdirectory(calibration)
add_subdirectory(native)

clport_library(pipeline
  SOURCES baseline.cpp bench.cpp case_checker.cpp case_runner.cpp case_source.cpp fitness.cpp
    signatures.cpp trials.cpp check.cpp check_plan.cpp configuration.cpp
    fixes.cpp incidents.cpp plan.cpp
    raw_strings.cpp resume.cpp run.cpp sources.cpp suppressions.cpp
  PUBLIC clport_cases clport_documents clport_generator clport_harness clport_native
    clport_vendors
  PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(authoring)
