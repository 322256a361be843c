clport_library(calibration
  SOURCES calibrate.cpp calibration_text.cpp capture.cpp clinfo.cpp corpus.cpp learn.cpp
    nearest.cpp probes.cpp reported_facts.cpp toml_text.cpp verdict_file.cpp
  PUBLIC clport_pipeline
  PRIVATE clport_report clport_rules nlohmann_json::nlohmann_json)
clport_embed(clport_calibration probe_files probes/*.toml)
