#pragma once

#include <deque>
#include <vector>

#include "harness/worker/opencl.hpp"
#include "model/worker_messages.hpp"

namespace clport {

// Runs workloads on one device, and keeps the programs that it built last.
class Executor {
 public:
  explicit Executor(const cl::Device& device) : device_(device), context_(device) {}

  // Fills `outputs` with what each Read gave.
  Execution run(const Workload& workload, std::vector<Bytes>& outputs);

 private:
  struct Build {
    Program program;
    cl::Program built;
    Execution outcome;
  };

  const Build& build(const Program& program);

  cl::Device device_;
  cl::Context context_;
  std::deque<Build> builds_;
};

}  // namespace clport
