#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace clport {

// clport cannot do the job. The message is one line for the user, and the exit status is 2.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace clport
