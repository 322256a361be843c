clport_library(model
  SOURCES capabilities.cpp case.cpp data.cpp expectation.cpp finding.cpp result.cpp scalar.cpp
  PUBLIC clport_support
  PRIVATE Eigen3::Eigen)

clport_library(messages
  SOURCES check_messages.cpp worker_messages.cpp
  PUBLIC clport_model
  PRIVATE nlohmann_json::nlohmann_json)

# The file formats are apart because the worker needs none of them.
clport_library(documents
  SOURCES document_file.cpp results_store.cpp
  PUBLIC clport_model
  PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(cases)
