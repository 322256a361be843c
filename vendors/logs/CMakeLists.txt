clport_library(logs
  SOURCES causes.cpp error_codes.cpp likely_targets.cpp line_pattern.cpp messages.cpp
  PUBLIC clport_vendors)
clport_embed(clport_logs log_knowledge_files *.toml)
