#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/worker/opencl.hpp"
#include "model/workload.hpp"

namespace clport {

// A workload's memory on a device. Each buffer lies between two guard zones of one allocation.
class DeviceMemory {
 public:
  DeviceMemory(const cl::Context& context, const cl::Device& device, cl::CommandQueue queue,
               const std::vector<Memory>& memories);

  const cl::Memory& object(std::size_t memory) const;
  const cl::Buffer& buffer(std::size_t memory) const { return objects_.at(memory).buffer; }
  const cl::Image2D& image(std::size_t memory) const { return objects_.at(memory).image; }
  // The size of an image; nothing for a buffer.
  std::optional<cl::array<cl::size_type, 3>> region(std::size_t memory) const;

  // Says which guard zone was written to, if any was.
  std::optional<std::string> damaged_guard() const;

 private:
  struct Objects {
    cl::Buffer allocation;
    cl::Buffer buffer;
    cl::Image2D image;
  };

  Objects create(const cl::Context& context, std::size_t index);
  Bytes guard_bytes(std::size_t index) const;

  cl::CommandQueue queue_;
  const std::vector<Memory>& memories_;
  std::uint64_t guard_size_;
  std::vector<Objects> objects_;
};

}  // namespace clport
