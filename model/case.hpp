#pragma once

#include <string>
#include <vector>

#include "model/capabilities.hpp"
#include "model/expectation.hpp"
#include "model/result.hpp"
#include "model/workload.hpp"

namespace clport {

// Generated, written, imported and recorded cases are all this, and take the same path.
struct Case {
  std::string id;
  Workload workload;
  std::vector<Expectation> expectations;
  JudgedAgainst expectations_are = JudgedAgainst::kReference;
  Needs needs;
  double operations = 0;  // A rough count of arithmetic, which lengthens the default deadline.
};

// Identifies the sources and options of all of a workload's programs.
std::string source_hash(const Workload& workload);

}  // namespace clport
