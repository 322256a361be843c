#pragma once

#include <map>

#include "model/workload.hpp"

namespace clport {

using BoundArguments = std::map<std::uint32_t, const Argument*>;

// Calls visit(launch, arguments, command), with the arguments that the kernel object holds by then
// and the launch's place among the commands.
template <typename Visitor>
void for_each_launch(const Workload& workload, Visitor visit) {
  std::vector<BoundArguments> arguments(workload.kernels.size());
  for (std::size_t index = 0; index < workload.commands.size(); ++index) {
    const Command& command = workload.commands[index];
    if (const auto* set = std::get_if<SetArgument>(&command.action)) {
      arguments.at(set->kernel)[set->index] = &set->value;
    } else if (const auto* launch = std::get_if<Launch>(&command.action)) {
      visit(*launch, arguments.at(launch->kernel), index);
    }
  }
}

}  // namespace clport
