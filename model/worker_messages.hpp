#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/capabilities.hpp"
#include "model/document.hpp"
#include "model/workload.hpp"

// The worker sends a Greeting. Then, for each Job, it sends an Execution and, if that has no
// failure, one raw frame per Read.
namespace clport {

inline constexpr int kWorkerProtocol = 1;

struct DeviceDescription {
  DeviceRecord record;  // Its name is left for the harness to give.
  std::string version;
  std::uint64_t global_memory = 0;
  Capabilities capabilities;
};

struct Greeting {
  int protocol = kWorkerProtocol;
  std::vector<DeviceDescription> devices;
  std::string problem;  // Why there is no device.
};

struct Job {
  std::size_t device = 0;  // Its place in the Greeting.
  std::string variant;
  Workload workload;
};

struct Execution {
  std::optional<Verdict> failure;
  std::string reason;
  std::string log;
  std::optional<double> kernel_ms;
};

// Seeded and repeated data travel as recipes; other data is made here and travels as bytes.
Bytes encode(const Job& job);
Bytes encode(const Greeting& greeting);
Bytes encode(const Execution& execution);

// These throw on a frame that is not of that kind.
Job decode_job(std::string_view frame);
Greeting decode_greeting(std::string_view frame);
Execution decode_execution(std::string_view frame);

}  // namespace clport
