#include "generator/set_rows/set_rows.hpp"

#include "tests/generator/cases.hpp"

namespace clport::test {
namespace {

using Range = std::pair<std::int32_t, std::int32_t>;

// The codes that each field may take in a block that starts with `values` and goes on with zeros.
std::map<std::string, Range> allowed_codes(const std::string& format, std::vector<double> values) {
  const set_rows::Problem problem(Parameters::from_id("set_rows:dst=" + format));
  AlternativeCodes codes{.fields = set_rows::code_fields(problem.format)};
  values.resize(set_rows::kQuantBlock);
  set_rows::allow_codes(problem, values, codes);
  std::map<std::string, Range> allowed;
  for (std::size_t field = 0; field < codes.fields.size(); ++field) {
    allowed[codes.fields[field].name] = {codes.lowest.at(field), codes.highest.at(field)};
  }
  return allowed;
}

constexpr Range kHalfOne{0x3c00, 0x3c00};

TEST(SetRowsCodes, DifferOnlyAtARoundingBoundary) {
  auto codes = allowed_codes("q8_0", {-127, 2.5, 2.501, 2.499});
  EXPECT_EQ(codes["magnitude of the scale"], kHalfOne);
  EXPECT_EQ(codes["code 0"], Range(-127, -127));
  EXPECT_EQ(codes["code 1"], Range(2, 3));
  EXPECT_EQ(codes["code 2"], Range(3, 3));
  EXPECT_EQ(codes["code 3"], Range(2, 2));
}

TEST(SetRowsCodes, FollowTheFirstOfEqualExtremes) {
  auto codes = allowed_codes("q4_0", {8, -8, 1});
  EXPECT_EQ(codes["magnitude of the scale"], kHalfOne);
  EXPECT_EQ(codes["sign of the scale"], Range(1, 1));
  EXPECT_EQ(codes["code 0"], Range(0, 0));
  EXPECT_EQ(codes["code 1"], Range(15, 15));
  EXPECT_EQ(codes["code 2"], Range(7, 7));
}

TEST(SetRowsCodes, CountFromTheMinimum) {
  auto codes = allowed_codes("q5_1", {-1, 30});
  EXPECT_EQ(codes["magnitude of the scale"], kHalfOne);
  EXPECT_EQ(codes["magnitude of the minimum"], kHalfOne);
  EXPECT_EQ(codes["code 1"], Range(31, 31));
  EXPECT_EQ(codes["code 2"], Range(1, 1));
}

TEST(SetRowsCodes, TakeTheNearestNonLinearLevel) {
  auto codes = allowed_codes("iq4_nl", {-127, 113, 7});
  EXPECT_EQ(codes["magnitude of the scale"], kHalfOne);
  EXPECT_EQ(codes["code 1"], Range(15, 15));
  EXPECT_EQ(codes["code 2"], Range(8, 9));
}

TEST(SetRowsCodes, OfAZeroBlockAllowZerosOfEitherSign) {
  auto codes = allowed_codes("q4_1", {});
  EXPECT_EQ(codes["magnitude of the minimum"], Range(0, 0));
  EXPECT_EQ(codes["sign of the minimum"], Range(0, 1));
  EXPECT_EQ(codes["code 5"], Range(0, 0));
}

TEST(SetRowsCodes, CoverEveryBitOfGgmlsBlocks) {
  for (const auto& [format, bytes] :
       {std::pair("q8_0", 34), std::pair("q4_0", 18), std::pair("q4_1", 20), std::pair("q5_0", 22),
        std::pair("q5_1", 24), std::pair("iq4_nl", 18)}) {
    const auto codes =
        first_oracle<AlternativeCodes>(generate_case(fmt::format("set_rows:C=32,dst={}", format)));
    std::set<std::uint32_t> bits;
    for (const CodeField& field : codes.fields) bits.insert(field.bits.begin(), field.bits.end());
    EXPECT_EQ(codes.block_bytes, bytes);
    EXPECT_EQ(bits.size(), 8 * bytes);
    EXPECT_EQ(*bits.rbegin(), 8 * bytes - 1);
  }
}

TEST(SetRowsReference, BroadcastsByModuloAndKeepsOtherRows) {
  const Case subject = generate_case("set_rows:C=1,R=1,D=50,P=4,IP=2");
  const auto source = initial_values(subject, "src", Scalar::kF32);
  const auto indices = initial_values(subject, "idx", Scalar::kI32);
  auto expected = initial_values(subject, "dst", Scalar::kF32);
  ASSERT_NE(indices.at(0), indices.at(1));
  for (std::size_t plane = 0; plane < 4; ++plane) {
    expected[50 * plane + static_cast<std::size_t>(indices[plane % 2])] = source[plane];
  }
  EXPECT_EQ(first_oracle<ExactBytes>(subject).bytes, value_argument(Scalar::kF32, expected).bytes);
}

Launch only_launch(const std::string& keys) {
  return actions_of<Launch>(generate_case("set_rows:" + keys)).at(0);
}

TEST(SetRowsLaunch, BatchesShortRowsAsGgmlDoes) {
  const std::map<int, WorkSize> shapes{{1, {1, 64, 1}},     {3, {3, 21, 1}},  {8, {8, 8, 1}},
                                       {31, {31, 2, 1}},    {33, {33, 1, 1}}, {256, {256, 1, 1}},
                                       {4096, {1024, 1, 1}}};
  for (const auto& [columns, local] : shapes) {
    EXPECT_EQ(only_launch(fmt::format("C={},group=1024", columns)).local, local);
  }
  EXPECT_EQ(only_launch("C=1000,group=384").local, (WorkSize{384, 1, 1}));
  EXPECT_EQ(only_launch("C=1,group=48").local, (WorkSize{1, 48, 1}));
}

TEST(SetRowsLaunch, CountsIdleLanesButNotRoundedUpRows) {
  const Launch batched = only_launch("C=1,R=10");
  EXPECT_EQ(batched.global, (WorkSize{1, 64, 1}));
  EXPECT_EQ(batched.useful_items, 64);
  const Launch unbatched = only_launch("C=1,R=10,batching=off");
  EXPECT_EQ(unbatched.global, (WorkSize{2560, 1, 1}));
  EXPECT_EQ(unbatched.useful_items, 10);
}

TEST(SetRowsSource, NeedsNoExtensionForHalves) {
  EXPECT_THAT(generate_case("set_rows:src=f16,dst=q4_1").needs.extensions, testing::IsEmpty());
  EXPECT_THAT(source_of("set_rows"), testing::Not(testing::HasSubstr("long")));
  EXPECT_TRUE(generate_case("set_rows:idx=i64").needs.int64);
}

}  // namespace
}  // namespace clport::test
