clport_library(vendors
  SOURCES catalogue.cpp device_rules.cpp launch_check.cpp target.cpp target_file.cpp
  PUBLIC clport_model)
clport_embed(clport_vendors target_files targets/*.toml)
target_sources(clport_vendors PRIVATE
  build_log.cpp identity.cpp launch_rules.cpp runtime_check.cpp target_findings.cpp)

add_subdirectory(logs)
