#include "support/embedded.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace clport {

std::string_view embedded_text(std::span<const EmbeddedFile> files, std::string_view name) {
  const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
  if (found == files.end()) throw Error("no built-in file '{}'", name);
  return found->text;
}

}  // namespace clport
