clport_library(pipeline
  SOURCES case_runner.cpp incidents.cpp plan.cpp resume.cpp run.cpp
  PUBLIC clport_documents clport_generator clport_harness clport_vendors)
