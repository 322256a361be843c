#include "generator/faults.hpp"
#include "support/hash.hpp"
#include "tests/generator/cases.hpp"

namespace clport::test {
namespace {

using testing::HasSubstr;

TEST(Ids, LeaveOutDefaultsAndFixTheOrder) {
  EXPECT_EQ(make_case_id("gemm", {}), "gemm");
  EXPECT_EQ(make_case_id("gemm", {"MWG=32", "K=17", "N=33", "M=64", "alpha=1.0", "MDIMA=8"}),
            "gemm:M=64,N=33,K=17,MWG=32");
  EXPECT_EQ(make_case_id("fft", {"N=0200"}), "fft:N=200");
}

TEST(Ids, IgnoreLetterCaseAndSeparators) {
  EXPECT_EQ(make_case_id("GEMM", {"m=8; TransA=t,\tTYPE=F64\r\n"}), "gemm:M=8,type=f64,transa=T");
  EXPECT_EQ(canonical_case_id("Set_Rows:DST=Q4_0"), "set_rows:dst=q4_0");
}

TEST(Ids, KeepTheirOwnSeed) {
  EXPECT_EQ(canonical_case_id("fft:N=8", 7), "fft:N=8,seed=7");
  EXPECT_EQ(canonical_case_id("fft:seed=3,N=8", 7), "fft:N=8,seed=3");
  EXPECT_EQ(canonical_case_id("fft:seed=18446744073709551615"), "fft:seed=18446744073709551615");
}

TEST(Ids, TakeAPastedTuningRow) {
  const std::string row =
      "GEMMK=0 KREG=1 KWG=32 KWI=2 MDIMA=16 MDIMC=16 MWG=64 NDIMB=8 NDIMC=8 NWG=64 SA=1 SB=1 "
      "STRM=0 STRN=0 VWM=4 VWN=4 PRECISION=";
  const std::string tuning = "KWG=32,MDIMC=16,KWI=2";
  EXPECT_EQ(make_case_id("gemm", {row + "32"}), "gemm:" + tuning);
  for (const auto& [precision, type] : {std::pair("16", "f16-native"), std::pair("64", "f64"),
                                        std::pair("3232", "c32"), std::pair("6464", "c64")}) {
    EXPECT_EQ(make_case_id("gemm", {row + precision}),
              fmt::format("gemm:type={},{}", type, tuning));
  }
}

TEST(Ids, TakeTheNamesOfXgemmDirect) {
  EXPECT_EQ(make_case_id("gemm", {"KWID=2 MDIMAD=8 MDIMCD=8 NDIMBD=8 NDIMCD=8 PADA=1 PADB=1 "
                                  "VWMD=2 VWND=4 WGD=32"}),
            "gemm:form=direct,MWG=32,NWG=32,KWG=32,KWI=2,VWM=2,PADA=1,PADB=1");
}

// Stored results name cases by id, so neither the defaults nor the data may drift.
TEST(Ids, KeepTheirDefaultsInEveryRelease) {
  const std::string common =
      "math=strict profile=full scenario=plain seed=1 fault=none data=random";
  EXPECT_EQ(
      make_case_id(
          "gemm",
          {common,
           "M=128 N=128 K=128 type=f32 form=padded subgroups=khr-2.0 layout=col transa=N transb=N",
           "alpha=1 alpha_im=0 beta=0 beta_im=0 pad=0 lda=128 ldb=128 ldc=128 offset=0 offa=0",
           "offb=0 offc=0 batch=1 gap=0 broadcast=none GEMMK=0 MWG=64 NWG=64 KWG=16 MDIMC=8",
           "NDIMC=8 MDIMA=8 NDIMB=8 KWI=1 VWM=4 VWN=4 KREG=1 STRM=0 STRN=0",
           "SA=1 SB=1 PADA=0 PADB=0"}),
      "gemm");
  EXPECT_EQ(
      make_case_id(
          "fft",
          {common, "N=256 NY=1 NZ=1 batch=1 type=f32 kind=c2c direction=forward place=out stride=1",
           "ostride=1 layout=interleaved pad=0 gap=0 offset=0 method=local radix=8 group=64",
           "twiddles=table callback=none"}),
      "fft");
  EXPECT_EQ(
      make_case_id(
          "set_rows",
          {common, "C=256 R=7 D=15 P=1 Q=1 IP=1 IQ=1 src=f32 dst=f32 idx=i32 pad=0 gap=0 offset=0",
           "idx_stride=1 batching=on wave=64 group=256"}),
      "set_rows");
}

TEST(Ids, GiveTheSameDataInEveryRelease) {
  EXPECT_EQ(hash_text(initial_bytes(generate_case("gemm"), "A")), "ea7525dc4027cb3e");
  EXPECT_EQ(hash_text(initial_bytes(generate_case("fft"), "input")), "c9007c1aaad27e89");
  EXPECT_EQ(hash_text(initial_bytes(generate_case("set_rows"), "idx")), "969315c186b1f222");
}

TEST(Ids, ChangeOnlyTheDataWithTheSeed) {
  const Case one = generate_case("gemm:seed=2");
  const Case other = generate_case("gemm:seed=3");
  EXPECT_EQ(source_hash(one.workload), source_hash(other.workload));
  EXPECT_NE(initial_bytes(one, "A"), initial_bytes(other, "A"));
}

TEST(Ids, NameWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"gem", "unknown operation 'gem'; did you mean 'gemm'?"},
      {"gemm:MWGG=1", "unknown gemm key 'MWGG'; did you mean 'MWG'?"},
      {"gemm:M", "expected KEY=VALUE, found 'M'"},
      {"gemm:M=1,m=2", "M is given as both 1 and 2"},
      {"gemm:M=-1", "M must be a whole number from 0 to 16777216, not '-1'"},
      {"gemm:M=", "M must be a whole number from 0 to 16777216, not ''"},
      {"gemm:K=99999999999999999999",
       "K must be a whole number from 0 to 16777216, not '99999999999999999999'"},
      {"gemm:alpha=nan", "alpha must be 0, or of magnitude 1/1024 to 1024, not 'nan'"},
      {"gemm:VWM=3", "VWM must be one of 1, 2, 4, 8, 16, not '3'"},
      {"gemm:MWG=16,VWM=4", "gemm: MDIMC*VWM (32) must divide MWG (16)"},
      {"gemm:GEMMK=1,SA=1", "gemm: SA, SB, STRM and STRN must be 0 when GEMMK is 1"},
      {"gemm:lda=100", "gemm: lda (100) must be at least 128"},
      {"gemm:alpha_im=1", "gemm: alpha_im and beta_im need a complex type"},
      {"gemm:M=16777216,N=16777216,K=1",
       "gemm: matrix c spans 281474976710656 elements; the limit is 68719476736"},
      {"fft:N=16777216,NY=16777216,NZ=16777216", "fft: N*NY*NZ must be at most 16777216"},
      {"fft:kind=r2c,direction=inverse", "fft: kind=r2c needs direction=forward"},
      {"set_rows:C=33,dst=q8_0", "set_rows: C (33) must be a multiple of 32 for dst=q8_0"},
      {"set_rows:P=3,IP=2", "set_rows: IP (2) must divide P (3)"},
      {"set_rows:C=16777216,D=16777216", "set_rows: C*D*P*Q must be at most 268435456"},
      {"fft:fault=pointer-union",
       "the fault 'pointer-union' changes nothing in fft:fault=pointer-union"},
  };
  for (const auto& [id, message] : refusals) EXPECT_EQ(refusal_of(id), message);
}

TEST(Ids, AreDescribedKeyByKey) {
  EXPECT_THAT(describe_parameters("gemm"), HasSubstr("\nMWG         64         a work-group's"));
  EXPECT_THAT(describe_parameters("gemm"), HasSubstr("sets MWG, NWG, KWG and form=direct"));
}

TEST(Injection, ChangesNeitherTheIdNorTheReference) {
  const Case sound = generate_case("gemm:M=9,N=9,K=17");
  const Case broken = generate_case(sound.id, "dropped-k-tail");
  EXPECT_EQ(broken.id, sound.id);
  EXPECT_EQ(first_oracle<ElementBounds>(broken).values, first_oracle<ElementBounds>(sound).values);
}

TEST(Injection, TouchesOnlyCasesThatItChanges) {
  EXPECT_TRUE(fault_touches("dropped-k-tail", "gemm:K=17"));
  EXPECT_FALSE(fault_touches("dropped-k-tail", "gemm:K=32"));
  EXPECT_FALSE(fault_touches("dropped-k-tail", "fft"));
  EXPECT_FALSE(fault_touches("rotated-tiles", "gemm:M=100,GEMMK=1"));  // Square tiles hide it.
  EXPECT_EQ(error_of([] { fault_touches("droped-k-tail", "gemm"); }),
            "unknown fault 'droped-k-tail'; did you mean 'dropped-k-tail'?");
}

}  // namespace
}  // namespace clport::test
