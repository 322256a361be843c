#pragma once

#include <span>
#include <string_view>

namespace clport::test {

// Code of ours that reads what users or other programs wrote. Given any bytes, it may throw Error
// and do nothing worse. corpus/NAME holds its seeds, and the inputs that once broke it.
struct Parser {
  std::string_view name;
  void (*read)(std::string_view bytes);
};

std::span<const Parser> parsers();

}  // namespace clport::test
