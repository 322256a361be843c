#pragma once

#include <deque>
#include <vector>

#include "cli/pipeline/run.hpp"
#include "harness/check_client.hpp"
#include "harness/worker_client.hpp"
#include "model/case.hpp"
#include "vendors/target.hpp"

namespace clport {

// What every case of a run is taken through.
struct Bench {
  RunOptions options;
  std::vector<Target> targets;
  std::vector<Device> devices;
  std::vector<Capabilities> anywhere;  // Those of every known target and present device.
};

// Takes cases through every stage. Each thread has one, with its own helper processes.
class CaseRunner {
 public:
  CaseRunner(const Bench& bench, const Context& context);

  // The case's check, findings, results and comparisons.
  Document run(const std::string& id);

 private:
  struct CheckedProgram {
    Program program;
    Strings targets;
    CheckResponse response;
  };

  const CheckResponse& checked(const Program& program, const Strings& targets);
  // Returns why the case must not be launched, if it must not.
  std::string check(const Case& subject, Document& part);
  void execute(const Case& subject, const std::string& refusal, Document& part);
  std::string repeat_command(const Case& subject, const Device& device) const;

  const Bench& bench_;
  CheckClient checker_;
  std::deque<CheckedProgram> recent_;
  std::vector<WorkerClient> workers_;
};

}  // namespace clport
