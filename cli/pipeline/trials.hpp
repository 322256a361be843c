#pragma once

#include "cli/pipeline/case_checker.hpp"
#include "harness/consensus.hpp"
#include "harness/stress/changes.hpp"

namespace clport {

struct TrialResults {
  std::vector<Attempt> attempts;
  std::vector<Comparison> comparisons;
};

// Runs cases on a bench's devices in every variant, and judges them. Use it from one thread.
class Trials {
 public:
  explicit Trials(const Bench& bench)
      : bench_(bench), workers_(bench.devices.begin(), bench.devices.end()) {}

  TrialResults run(const CheckedCase& checked);

 private:
  const Bench& bench_;
  std::vector<WorkerClient> workers_;
};

}  // namespace clport
