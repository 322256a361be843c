#pragma once

#include <map>

#include "support/text.hpp"

// The lists that posix_spawn takes.
namespace clport {

// Ends with a null pointer, and points into `words`.
std::vector<char*> as_c_array(const Strings& words);

// This process's own, with some variables set anew.
Strings environment_with(const std::map<std::string, std::string>& extra);

}  // namespace clport
