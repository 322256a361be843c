clport_library(native
  SOURCES builder.cpp compilers.cpp confirm.cpp explain_log.cpp explanation_text.cpp flat_program.cpp offline.cpp
    pasted_log.cpp run_program.cpp
  PUBLIC clport_harness clport_logs
  PRIVATE clport_checker_unit clport_documents clport_report nlohmann_json::nlohmann_json)
