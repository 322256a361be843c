#pragma once

#include <string>
#include <string_view>

namespace clport {

// The text as a TOML string on one line, in double quotes.
std::string toml_quoted(std::string_view text);

}  // namespace clport
