#include "cli/pipeline/case_runner.hpp"

#include "harness/diff.hpp"
#include "vendors/launch_check.hpp"

namespace clport {
namespace {

constexpr std::size_t kChecksKept = 16;
// The default deadline leaves a slow CPU time to compile, and then to compute.
constexpr double kSecondsToCompile = 120;
constexpr double kSlowestOperationsPerSecond = 2e8;

std::optional<std::string> device_misfit(const Case& subject, const DeviceDescription& device) {
  if (auto reason = misfit(subject, device.capabilities)) return reason;
  std::uint64_t total = 0;
  for (const Memory& memory : subject.workload.memories) {
    if (!std::holds_alternative<SubBuffer>(memory.kind)) total += memory.contents.size;
  }
  if (total <= device.global_memory) return std::nullopt;
  return fmt::format("needs {} bytes of memory; the device has {}", total, device.global_memory);
}

}  // namespace

CaseRunner::CaseRunner(const Bench& bench, const Context& context)
    : bench_(bench),
      checker_(context.check_server),
      workers_(bench.devices.begin(), bench.devices.end()) {}

Document CaseRunner::run(const std::string& id) {
  const Case subject = generate_case(id, bench_.options.inject);
  Document part;
  const std::string refusal = check(subject, part);
  execute(subject, refusal, part);
  const auto failed = [](const Result& result) { return is_failure(result.verdict); };
  if (!part.findings.empty() || std::ranges::any_of(part.results, failed)) {
    for (const Program& program : subject.workload.programs) {
      part.sources.push_back({part.checks.front().source_hash, program.name, program.source});
    }
  }
  return part;
}

const CheckResponse& CaseRunner::checked(const Program& program, const Strings& targets) {
  for (const CheckedProgram& known : recent_) {
    if (known.program == program && known.targets == targets) return known.response;
  }
  CheckResponse response = checker_.check({.fragments = {{program.name, program.source}},
                                           .options = program.options,
                                           .targets = targets});
  if (!response.problem.empty()) throw Error("cannot check {}: {}", program.name, response.problem);
  if (recent_.size() == kChecksKept) recent_.pop_front();
  recent_.push_back({program, targets, std::move(response)});
  return recent_.back().response;
}

std::string CaseRunner::check(const Case& subject, Document& part) {
  const Workload& workload = subject.workload;
  Check record{subject.id, workload.programs.at(0).name, source_hash(workload)};
  Strings origins;
  Strings all_targets;
  for (const Target& target : bench_.targets) {
    all_targets.push_back(target.name);
    Capabilities usable = target.capabilities;
    usable.local_memory = target.usable_local_memory();
    if (auto reason = misfit(subject, usable)) {
      record.skipped[target.name] = *reason;
      continue;
    }
    record.targets.push_back(target.name);
    origins.push_back(target.origin);
  }

  Interfaces interfaces(workload.programs.size());
  for (std::size_t index = 0; index < interfaces.size() && !origins.empty(); ++index) {
    const CheckResponse& response = checked(workload.programs[index], origins);
    record.kernels += response.kernels;
    std::ranges::copy(response.findings, std::back_inserter(part.findings));
    if (!response.views.empty()) interfaces[index] = response.views.front().kernels;
  }

  std::vector<Finding> launches = launch_findings(workload, interfaces);
  if (auto impossible = impossible_launch(subject, bench_.anywhere))
    launches.push_back(*impossible);
  std::string refusal;
  for (Finding& finding : launches) {
    if (finding.severity == Severity::kError && refusal.empty()) refusal = finding.message;
    finding.targets = all_targets;
    part.findings.push_back(std::move(finding));
  }
  for (Finding& finding : part.findings) {
    finding.case_id = subject.id;
    finding.fix.clear();
  }
  part.checks.push_back(std::move(record));
  return refusal;
}

void CaseRunner::execute(const Case& subject, const std::string& refusal, Document& part) {
  const double seconds = bench_.options.timeout.value_or(
      kSecondsToCompile + subject.operations / kSlowestOperationsPerSecond);
  std::optional<Judge> judge;
  std::vector<JudgedOutputs> finished;
  for (std::size_t index = 0; index < workers_.size(); ++index) {
    const Device& device = bench_.devices[index];
    Result result{subject.id, device.name(), device.description.record.kind};
    if (!refusal.empty()) {
      result.verdict = Verdict::kLaunchFailed;
      result.reason = refusal + " (refused before anything was allocated)";
    } else if (auto reason = device_misfit(subject, device.description)) {
      result.reason = *reason;
    } else if (Executed executed = workers_[index].run(subject.workload, seconds);
               executed.execution.failure) {
      result.verdict = *executed.execution.failure;
      result.reason = executed.execution.reason;
      result.log = executed.execution.log;
    } else {
      if (!judge) judge.emplace(subject);
      judge->judge(executed.outputs, result);
      result.kernel_ms = executed.execution.kernel_ms;
      finished.push_back({result, std::move(executed.outputs)});
    }
    if (is_failure(result.verdict)) result.repeat = repeat_command(subject, device);
    part.results.push_back(std::move(result));
  }
  for (std::size_t second = 1; second < finished.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      part.comparisons.push_back(diff(*judge, finished[first], finished[second]));
    }
  }
}

std::string CaseRunner::repeat_command(const Case& subject, const Device& device) const {
  const RunOptions& options = bench_.options;
  const std::string id = mentions(subject.id, ":") ? subject.id : subject.id + ":";
  std::string command =
      fmt::format("clport run {} --device {}", shell_quoted(id), shell_quoted(device.selector));
  if (!options.inject.empty()) command += " --inject " + shell_quoted(options.inject);
  if (options.timeout) command += fmt::format(" --timeout {}", *options.timeout);
  return command;
}

}  // namespace clport
