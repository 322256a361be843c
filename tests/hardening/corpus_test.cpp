#include "tests/hardening/parsers.hpp"
#include "tests/kit/kit.hpp"

namespace clport::test {
namespace {

// Any exception but Error fails the test, and so does a crash.
TEST(Corpus, SeedsAreReadAndAllElseIsReadOrRefused) {
  for (const Parser& parser : parsers()) {
    std::size_t seeds = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(std::filesystem::path(CLPORT_CORPUS) / parser.name)) {
      SCOPED_TRACE(file.path());
      const std::string outcome = error_of([&] { parser.read(read_file(file)); });
      if (!file.path().filename().string().starts_with("seed")) continue;
      EXPECT_EQ(outcome, "no error");
      ++seeds;
    }
    EXPECT_GT(seeds, 0) << parser.name;
  }
}

}  // namespace
}  // namespace clport::test
