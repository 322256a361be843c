clport_library(report
  SOURCES annotations.cpp check_text.cpp native_text.cpp digest.cpp gaps.cpp html.cpp junit.cpp markdown.cpp
          matrix_text.cpp merge.cpp printable.cpp run_text.cpp sarif.cpp status.cpp terminal.cpp
          gate/baseline.cpp gate/coverage.cpp gate/excuses.cpp gate/gate.cpp gate/output.cpp
          gate/policy.cpp
  PUBLIC clport_documents
  PRIVATE nlohmann_json::nlohmann_json ${PUGIXML_LIBRARY})
target_include_directories(clport_report SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
clport_embed(clport_report page_files page/*)
