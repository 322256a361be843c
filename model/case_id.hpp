#pragma once

#include "support/text.hpp"

namespace clport {

// A case's id as a word of a `clport run` command. Without a colon, the name of an operation would
// be its suite.
inline std::string case_argument(const std::string& id) {
  return shell_quoted(id.find_first_of(":.") == std::string::npos ? id + ":" : id);
}

}  // namespace clport
