#pragma once

#include <deque>
#include <map>
#include <memory>

#include "harness/sanitizer/lowering/program.hpp"
#include "model/worker_messages.hpp"

namespace clport::sanitizer {

// Runs jobs, and keeps the last few programs that it has built.
class Executor {
 public:
  Execution run(const Job& job, std::vector<Bytes>& outputs);

 private:
  struct Build {
    Program program;
    std::string target;
    std::shared_ptr<BuiltProgram> built;
  };

  const Target& target_of(const Job& job);
  std::shared_ptr<BuiltProgram> build(const Program& program, const Job& job);

  std::map<std::string, Target> targets_;
  std::deque<Build> builds_;
};

}  // namespace clport::sanitizer
