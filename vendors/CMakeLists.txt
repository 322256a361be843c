clport_library(vendors
  SOURCES argument_check.cpp build_log.cpp catalogue.cpp device_rules.cpp identity.cpp
    launch_check.cpp launch_rules.cpp memory_check.cpp objection.cpp runtime_check.cpp target.cpp
    target_file.cpp target_findings.cpp
  PUBLIC clport_model)
clport_embed(clport_vendors target_files targets/*.toml)

add_subdirectory(logs)
