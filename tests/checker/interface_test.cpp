#include "tests/checker/checking.hpp"

namespace clport::test {
namespace {

std::vector<Field> fields_of(std::string_view type) {
  const std::string source =
      fmt::format("typedef {} Item;\n__kernel void k(__global Item *p) {{}}", type);
  return check(source, {"pocl"}).views.at(0).kernels.at(0).parameters.at(0).fields;
}

TEST(Interface, AUnionIsDescribedByItsLargestMember) {
  EXPECT_EQ(fields_of("union { char tag; float values[4]; int4 bits; }"),
            (std::vector<Field>{{"values", Scalar::kF32, 0, 4}}));
}

TEST(Interface, AStructIsDescribedWholeOrNotAtAll) {
  EXPECT_EQ(fields_of("struct { struct { int a; float b; } pairs[128]; }").size(), 256U);
  EXPECT_TRUE(fields_of("struct { struct { int a; float b; } pairs[129]; }").empty());
}

}  // namespace
}  // namespace clport::test
