#include "harness/sanitizer/executor.hpp"

#include <chrono>

#include "harness/sanitizer/device.hpp"
#include "harness/sanitizer/launch_rules.hpp"
#include "harness/sanitizer/limits.hpp"
#include "harness/sanitizer/memories.hpp"
#include "support/overloaded.hpp"
#include "vendors/catalogue.hpp"

namespace clport::sanitizer {
namespace {

constexpr std::size_t kBuildsKept = 16;
constexpr std::size_t kLongestLog = 1U << 16U;

using Programs = std::vector<std::shared_ptr<BuiltProgram>>;

// One pass over a workload's commands, in the order in which they were enqueued.
class Submission {
 public:
  Submission(const Job& job, const Target& target, const Programs& programs, bool careful)
      : job_(job), target_(target), programs_(programs), careful_(careful) {}

  // Returns nothing if it must be repeated with care.
  std::optional<Execution> run(std::vector<Bytes>& outputs) {
    try {
      if (run_commands(outputs) == Ending::kNeedsCare) return std::nullopt;
    } catch (const Refusal& refusal) {
      execution_.failure = refusal.verdict;
      execution_.reason = refusal.what();
    }
    execution_.reports = findings_.reports();
    if (std::ranges::count(execution_.reports, Severity::kError, &DeviceReport::severity) != 0) {
      execution_.failure = Verdict::kFault;
      execution_.reason.clear();
    }
    return execution_;
  }

 private:
  struct KernelState {
    std::size_t program = 0;
    const Signature* signature = nullptr;
    std::vector<std::optional<Binding>> arguments;
  };

  void create_objects() {
    for (const auto& program : programs_) {
      std::vector<Storage>& storage = variables_.emplace_back();
      for (const Variable& variable : program->variables()) storage.emplace_back(variable.initial);
    }
    for (const KernelObject& kernel : job_.workload.kernels) {
      const auto& signatures = programs_.at(kernel.program)->signatures();
      const auto found = std::ranges::find(signatures, kernel.name, &Signature::name);
      if (found == signatures.end())
        throw call_failure("clCreateKernel", "CL_INVALID_KERNEL_NAME (-46)");
      kernels_.push_back({kernel.program, &*found});
      kernels_.back().arguments.resize(found->parameters.size());
    }
  }

  Ending run_commands(std::vector<Bytes>& outputs) {
    outputs.clear();
    Memories memories(job_.workload.memories);
    create_objects();
    Ending ending = Ending::kFinished;
    const Overloaded perform{[&](const Write& action) { memories.write(action); },
                             [&](const Copy& action) { memories.copy(action); },
                             [&](const Read& action) { outputs.push_back(memories.read(action)); },
                             [&](const Launch& action) { ending = launch(action); },
                             [&](const SetArgument& action) {
                               KernelState& kernel = kernels_.at(action.kernel);
                               Binding binding =
                                   bind(*kernel.signature, action, memories.regions());
                               kernel.arguments[action.index] = std::move(binding);
                             }};
    for (const Command& command : job_.workload.commands) {
      std::visit(perform, command.action);
      if (ending != Ending::kFinished) break;
    }
    return ending;
  }

  std::uint32_t sub_group_width(const Kernel& kernel) {
    const Signature& signature = kernel.signature;
    const WorkSize sizes =
        target_.sub_group_sizes.empty() ? own_target().sub_group_sizes : target_.sub_group_sizes;
    std::uint64_t width = signature.required_sub_group_size;
    if (signature.wave == Wave::kHalf) width = std::ranges::min(sizes);
    if (signature.wave == Wave::kFull) width = std::ranges::max(sizes);
    if (width == 0) {
      width = job_.sub_group_size != 0 ? job_.sub_group_size : sizes.front();
      execution_.sub_group_size_matters |= kernel.uses_sub_groups;
    }
    if (width == 0 || width > kWidestSubGroup) {
      throw Refusal(Verdict::kSkipped, "the sub-group size is {}; the sanitizer's limit is {}",
                    width, kWidestSubGroup);
    }
    return static_cast<std::uint32_t>(width);
  }

  Ending launch(const Launch& action) {
    const KernelState& state = kernels_.at(action.kernel);
    const Range range = range_of(*state.signature, action, state.arguments);
    if (contains(range.global, Word{0})) return Ending::kFinished;
    const Kernel& kernel = programs_[state.program]->kernel(*state.signature);
    LaunchRequest request{.kernel = kernel,
                          .range = range,
                          .variables = variables_[state.program],
                          .sub_group_width = sub_group_width(kernel),
                          .least_local_alignment = job_.least_local_alignment,
                          .careful = careful_};
    for (const auto& argument : state.arguments) request.arguments.push_back(*argument);

    const auto start = std::chrono::steady_clock::now();
    const Ending ending = run_launch(request, findings_, execution_.log);
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    execution_.kernel_ms = execution_.kernel_ms.value_or(0) + taken.count();
    execution_.log.resize(std::min(execution_.log.size(), kLongestLog));
    return ending;
  }

  const Job& job_;
  const Target& target_;
  const Programs& programs_;
  bool careful_;
  std::vector<std::vector<Storage>> variables_;
  std::vector<KernelState> kernels_;
  Findings findings_;
  Execution execution_;
};

Execution usage_of(const Programs& programs) {
  Execution execution;
  for (const auto& program : programs) {
    for (const Signature& kernel : program->signatures()) {
      execution.usage.push_back({kernel.name, kLargestWorkGroup, kernel.local_bytes});
    }
  }
  return execution;
}

}  // namespace

const Target& Executor::target_of(const Job& job) {
  if (!targets_.contains(job.target)) {
    targets_[job.target] = job.target.empty() ? own_target() : find_target(job.target);
  }
  return targets_[job.target];
}

std::shared_ptr<BuiltProgram> Executor::build(const Program& program, const Job& job) {
  for (const Build& known : builds_) {
    if (known.target == job.target && known.program == program) return known.built;
  }
  auto built = std::make_shared<BuiltProgram>(program, target_of(job));
  if (builds_.size() == kBuildsKept) builds_.pop_front();
  builds_.push_back({program, job.target, built});
  return built;
}

Execution Executor::run(const Job& job, std::vector<Bytes>& outputs) {
  try {
    Programs programs;
    for (const Program& program : job.workload.programs) programs.push_back(build(program, job));
    if (job.workload.commands.empty() && job.workload.kernels.empty()) return usage_of(programs);
    for (bool careful = false;; careful = true) {
      if (auto execution = Submission(job, target_of(job), programs, careful).run(outputs)) {
        return std::move(*execution);
      }
    }
  } catch (const Refusal& refusal) {
    return {refusal.verdict, refusal.what(), refusal.log};
  } catch (const Error& error) {
    return {Verdict::kSkipped, error.what()};
  } catch (const std::bad_alloc&) {
    return {Verdict::kSkipped, "this machine has too little memory for the sanitizer to run it"};
  }
}

}  // namespace clport::sanitizer
