#pragma once

#include "harness/layer/messages.hpp"
#include "harness/layer/registry.hpp"
#include "vendors/runtime_check.hpp"

namespace clport::layer {

// One attempt to build, compile or link a program.
struct Build {
  Build(BuildStep how, std::string given, BuildAnswer verdict);
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;
  ~Build();

  BuildStep step;
  std::string options;
  BuildAnswer answer;
  LaunchOptions launch_options;
  // A source is fixed before its options are known, and the backing device needs another text. So
  // the program keeps its own object, and this one stands behind it. Null if the attempt failed.
  cl_program shadow = nullptr;
};

// Programs that came without their source have none.
struct ProgramState {
  std::string source;
  std::optional<SourceBinary> binary;  // Where it was made from one.
  std::shared_ptr<const Build> build;  // Its kernels share it.
};

cl_program create_program(cl_context context, ProgramState state, cl_int* error);

// The object whose kernels run.
cl_program backing_program(cl_program program);

cl_int compile_binary(cl_program program);

}  // namespace clport::layer
