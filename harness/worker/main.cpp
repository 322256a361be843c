// clport-worker DRIVER: runs workloads on the devices of one OpenCL driver library. It speaks the
// protocol of model/worker_messages.hpp on standard input and output.

#include <sys/resource.h>

#include <map>

#include "harness/worker/discovery.hpp"
#include "harness/worker/errors.hpp"
#include "harness/worker/executor.hpp"
#include "support/process.hpp"

namespace clport {
namespace {

std::vector<cl::Device> greet(const Channel& channel, const std::string& driver) {
  Greeting greeting;
  std::vector<cl::Device> devices;
  try {
    devices = devices_of_driver(driver);
    for (const cl::Device& device : devices) greeting.devices.push_back(describe(device));
    if (devices.empty()) greeting.problem = "it offers no device";
  } catch (const cl::Error& error) {
    const bool absent = error.err() == CL_PLATFORM_NOT_FOUND_KHR;
    greeting.problem = absent ? "it offers no device" : describe(error);
  } catch (const Error& error) {
    greeting.problem = error.what();
  }
  channel.send(encode(greeting));
  return devices;
}

[[noreturn]] void serve(const Channel& channel, const std::vector<cl::Device>& devices) {
  for (std::map<std::size_t, Executor> executors;;) {
    const Job job = decode_job(channel.receive());
    Executor& executor = executors.try_emplace(job.device, devices.at(job.device)).first->second;
    std::vector<Bytes> outputs;
    const Execution execution = executor.run(job.workload, outputs);
    channel.send(encode(execution));
    if (execution.failure) continue;
    for (const Bytes& output : outputs) channel.send(output);
  }
}

}  // namespace
}  // namespace clport

int main(int argc, char** argv) {
  if (argc != 2 || argv[1][0] == '-') {
    fmt::print(stderr, "usage: clport-worker DRIVER-LIBRARY (clport starts this program itself)\n");
    return 2;
  }
  clport::die_with_parent();
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  try {
    const auto channel = clport::Channel::over_standard_streams();
    clport::serve(channel, clport::greet(channel, argv[1]));
  } catch (const clport::ChannelClosed&) {
    return 0;
  } catch (const cl::Error& error) {
    fmt::print(stderr, "clport-worker: {}\n", clport::describe(error));
  } catch (const std::exception& error) {
    fmt::print(stderr, "clport-worker: {}\n", error.what());
  }
  return 2;
}
