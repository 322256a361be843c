clport_library(report
  SOURCES annotations.cpp check_text.cpp digest.cpp matrix_text.cpp printable.cpp run_text.cpp
          sarif.cpp status.cpp terminal.cpp
  PUBLIC clport_documents
  PRIVATE nlohmann_json::nlohmann_json)
