clport_library(sanitizer_runtime
  SOURCES runtime/accesses.cpp runtime/collectives.cpp runtime/entry_points.cpp runtime/findings.cpp
    runtime/history.cpp runtime/images.cpp runtime/launch.cpp runtime/ordering.cpp
    runtime/pixels.cpp runtime/printing.cpp runtime/wide_maths.cpp runtime/witness.cpp
    runtime/work_group.cpp
  PUBLIC clport_vendors)
# Every load and store of a kernel goes through it. Vectorising its pairs of pointers stalls it.
target_compile_options(clport_sanitizer_runtime PRIVATE -O2 -fno-tree-slp-vectorize)
if(CLPORT_SANITIZE STREQUAL "thread")
  # ThreadSanitizer does not follow its fence.
  target_compile_options(clport_sanitizer_runtime PRIVATE -Wno-tsan)
endif()

clport_library(sanitizer_compiler
  SOURCES compiler/front_end.cpp compiler/library.cpp compiler/passes.cpp
  PUBLIC clang_cpp
  PRIVATE clport_checker)
clport_embed(clport_sanitizer_compiler builtin_files builtins/*.h)

clport_library(sanitizer_lowering
  SOURCES lowering/access_checks.cpp lowering/builds.cpp lowering/choices.cpp
    lowering/definedness.cpp lowering/description.cpp lowering/entry.cpp lowering/finishing.cpp
    lowering/handles.cpp lowering/jit.cpp lowering/preparation.cpp lowering/program.cpp
    lowering/resumption.cpp lowering/steps.cpp lowering/survey.cpp lowering/vector_lanes.cpp
  PUBLIC clport_sanitizer_compiler clport_sanitizer_runtime)

clport_program(clport-sanitizer
  SOURCES device.cpp executor.cpp launch_rules.cpp main.cpp memories.cpp submission.cpp
  PRIVATE clport_sanitizer_lowering clport_messages)
