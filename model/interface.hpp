#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clport {

enum class ParameterKind { kValue, kGlobal, kConstant, kLocal, kImage, kSampler };

struct KernelParameter {
  std::string name;
  std::string type;
  ParameterKind kind = ParameterKind::kValue;
  std::uint64_t size = 0;

  bool operator==(const KernelParameter&) const = default;
};

// A kernel as one target's compiler sees it.
struct KernelInterface {
  std::string name;
  std::uint32_t line = 1;
  std::vector<KernelParameter> parameters;
  std::vector<std::uint64_t> required_work_group_size;  // Three sizes, or none.
  std::uint64_t local_bytes = 0;                        // Declared in the kernel.

  bool operator==(const KernelInterface&) const = default;
};

}  // namespace clport
