#pragma once

#include <vector>

#include "harness/judge.hpp"

namespace clport {

struct JudgedOutputs {
  Result result;
  std::vector<Bytes> outputs;
};

// Two devices agree if they differ by no more than the sum of their bounds. Neither is the truth.
Comparison diff(const Judge& judge, const JudgedOutputs& first, const JudgedOutputs& second);

}  // namespace clport
