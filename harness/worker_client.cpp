#include "harness/worker_client.hpp"

namespace clport {
namespace {

constexpr double kSecondsToStart = 60;

Greeting await_greeting(const Process& process) {
  return decode_greeting(process.channel().receive(deadline_after(kSecondsToStart)));
}

}  // namespace

Greeting probe_worker(const Strings& command) {
  Process process(command);
  try {
    return await_greeting(process);
  } catch (const ChannelClosed&) {
    const std::string ending = process.stop();
    const Strings lines = split(process.take_messages(), "\n");
    return {.problem =
                fmt::format("its worker {}{}", ending, lines.empty() ? "" : ": " + lines.back())};
  } catch (const ChannelTimeout&) {
    return {.problem = fmt::format("it did not answer within {} s", kSecondsToStart)};
  }
}

Executed WorkerClient::exchange(const Workload& workload, double seconds) {
  if (!process_) {
    process_ = std::make_unique<Process>(device_.worker_command);
    const Greeting greeting = await_greeting(*process_);
    // Results must never be put down to a device that did not produce them.
    if (device_.index >= greeting.devices.size() ||
        greeting.devices[device_.index].record.model != device_.description.record.model) {
      return {{Verdict::kCrashed, "the device is no longer offered", greeting.problem}};
    }
  }
  const Bytes job = encode(Job{.device = device_.index, .workload = workload});
  const Channel channel = process_->channel();
  const Deadline deadline = deadline_after(seconds);
  channel.send(job, deadline);
  Executed executed{decode_execution(channel.receive(deadline))};
  if (executed.execution.failure) return executed;
  for (const Read& read : workload.reads()) {
    executed.outputs.push_back(channel.receive(deadline));
    if (executed.outputs.back().size() != read.range.size) throw ChannelClosed();
  }
  return executed;
}

Executed WorkerClient::run(const Workload& workload, double seconds) {
  Executed executed;
  try {
    executed = exchange(workload, seconds);
  } catch (const ChannelClosed&) {
    executed.execution = {Verdict::kCrashed, "the driver's process " + process_->stop()};
  } catch (const ChannelTimeout&) {
    executed.execution = {Verdict::kTimedOut, fmt::format("no answer within {:g} s", seconds)};
  }
  const std::string messages = process_->take_messages();
  Execution& execution = executed.execution;
  if (execution.failure && execution.log.empty()) execution.log = messages;
  if (execution.failure && execution.failure != Verdict::kBuildFailed) restart();
  return executed;
}

}  // namespace clport
