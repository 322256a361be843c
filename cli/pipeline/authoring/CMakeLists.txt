# What makes cases for people to keep: drafting, exporting and reducing them.
clport_library(authoring
  SOURCES bug_folder.cpp draft.cpp export.cpp reduce.cpp shrinking.cpp
  PUBLIC clport_pipeline clport_reproducer)
