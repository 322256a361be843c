// libFuzzer's entry point, for the parser that CLPORT_PARSER names.

#include <cstdint>
#include <cstdlib>

#include "support/text.hpp"
#include "tests/hardening/parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using clport::test::Parser;
  static const Parser parser = [] {
    const char* name = std::getenv("CLPORT_PARSER");
    const auto all = clport::test::parsers();
    const auto found = std::ranges::find(all, name == nullptr ? "" : name, &Parser::name);
    if (found == all.end()) throw clport::Error("set CLPORT_PARSER to the name of a corpus folder");
    return *found;
  }();
  try {
    parser.read({reinterpret_cast<const char*>(data), size});
  } catch (const clport::Error&) {
    return 0;
  }
  return 0;
}
