clport_library(exec
  SOURCES builds.cpp call_site.cpp exec.cpp loader.cpp observer.cpp partial_program.cpp
    portable_program.cpp recording.cpp supervisor.cpp
  PUBLIC clport_pipeline
  PRIVATE clport_cases clport_checker clport_layer_messages clport_native)
include(GNUInstallDirs)
file(RELATIVE_PATH layer_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/clport)
target_compile_definitions(clport_exec PRIVATE
  CLPORT_LAYER_FROM_PROGRAMS="${layer_folder}"
  CLPORT_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
add_dependencies(clport_exec clport-layer)
