#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "harness/layer/messages.hpp"
#include "harness/layer/rendezvous.hpp"

namespace clport {

using Environment = std::map<std::string, std::string>;
using RequestHandler = std::function<layer::Answer(layer::Request)>;

// Runs programs, and answers the layer in each process that they start, on this thread.
class Supervisor {
 public:
  Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  // Private and temporary.
  const std::filesystem::path& folder() const { return folder_; }

  enum class Streams { kInherited, kNone };

  // Returns waitpid's status, once the program and its children that use OpenCL have ended.
  int run(const Strings& command, Environment environment, Streams streams,
          const RequestHandler& handler) const;

 private:
  std::filesystem::path folder_;
  Descriptor listener_;
};

}  // namespace clport
