#pragma once

#include "model/worker_messages.hpp"
#include "support/process.hpp"

namespace clport {

// Turns on Oclgrind's checks, and collects what they report. Create it before the driver is loaded.
class OclgrindLog {
 public:
  OclgrindLog();

  static bool is_for(std::string_view driver);

  // Adds the reports since the last call. Oclgrind's own calls succeed whatever it has found.
  void judge(const Workload& workload, Execution& execution) const;

 private:
  Descriptor file_;
};

}  // namespace clport
