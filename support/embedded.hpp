#pragma once

#include <span>
#include <string_view>

namespace clport {

// A file compiled into the program by clport_embed().
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

std::string_view embedded_text(std::span<const EmbeddedFile> files, std::string_view name);

}  // namespace clport
