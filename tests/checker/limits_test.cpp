#include <sys/stat.h>

#include "tests/checker/checking.hpp"

namespace clport::test {
namespace {

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int count = 0; count < times; ++count) all += text;
  return all;
}

std::string exploding_macro() {
  std::string source = "#define M0 ;\n";
  for (int level = 1; level <= 40; ++level)
    source += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
  return source + "__kernel void k(void) { M40 }";
}

TEST(Limits, DeepExpressionsAreChecked) {
  const auto response =
      check(fmt::format("__kernel void k(__global int *a, int n) {{ a[0] = {}n; a[1] = n{}; }}",
                        repeated("~", 3000), repeated("+n", 10000)),
            {"pocl"});
  EXPECT_EQ(response.kernels, 1U);
  EXPECT_THAT(outline(response), testing::IsEmpty());
}

TEST(Limits, AMacroExplosionIsRefusedAndTheServerGoesOn) {
  EXPECT_THAT(check(CheckRequest{{{"k.cl", exploding_macro()}}, "", {}, {"pocl"}}).problem,
              testing::HasSubstr("its macros expand to more than"));
  EXPECT_EQ(check("__kernel void k(void) {}", {"pocl"}).kernels, 1U);
}

TEST(Limits, TheDeadlineEndsAParse) {
  EXPECT_EQ(
      check(CheckRequest{{{"k.cl", exploding_macro()}}, "", {}, {"pocl"}, false, 0.001}).problem,
      "it took more than 0.001 s to parse");
}

TEST(Limits, IncludingAPipeIsAnErrorNotAHang) {
  const Scratch scratch;
  ASSERT_EQ(mkfifo((scratch / "pipe.h").c_str(), 0600), 0);
  EXPECT_EQ(outline(check(fmt::format("#include \"{}\"\n", scratch / "pipe.h"), {"pocl"})),
            Strings{"1 error missing-include"});
}

}  // namespace
}  // namespace clport::test
