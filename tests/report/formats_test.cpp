#include "report/formats.hpp"

#include <pugixml.hpp>

#include "report/gate/gate.hpp"
#include "tests/kit/kit.hpp"
#include "tests/report/samples.hpp"

namespace clport::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string queried(const std::string& json, const std::string& filter) {
  const Scratch scratch;
  const Finished jq =
      shell(fmt::format("jq -c {} {}", shell_quoted(filter), scratch.write("in", json)));
  return std::string(trim(jq.out + jq.err));
}

std::string xpath(const std::string& xml, const char* expression) {
  pugi::xml_document parsed;
  EXPECT_TRUE(parsed.load_string(xml.c_str()));
  return pugi::xpath_query(expression).evaluate_string(parsed);
}

TEST(Sarif, PlacesAFindingAndDescribesItsRule) {
  Document document = clean_check();
  Finding& finding = document.findings.emplace_back(pointer_finding());
  finding.file = "my kernels/a#1.cl";
  finding.source_line = "é u.f";
  const std::vector<RuleSummary> rules{{"unused", "", ""}, {"pointer-mismatch", "short", "long"}};
  const std::string sarif = sarif_report(document, rules);
  EXPECT_EQ(
      queried(sarif, ".runs[0].results[] | [.level, .message.text, .locations[0][]]"),
      R"json(["error","wrong pointer; use 'f8v' (fails on mali-t604)",)json"
      R"({"artifactLocation":{"uri":"my%20kernels/a%231.cl"},"region":{"startColumn":4,"startLine":2}}])");
  EXPECT_EQ(
      queried(sarif, "[.version, (.runs[0].tool.driver.rules[] | .id, .fullDescription.text)]"),
      R"(["2.1.0","pointer-mismatch","long"])");
}

TEST(Sarif, HoldsFailuresAndSaysWhenTheRunFellShort) {
  Document document = eventful_run(kHostile);
  document.runs[0].finished = false;
  EXPECT_EQ(queried(sarif_report(document, {}),
                    ".runs[0] | [.results[].ruleId, .invocations[0].executionSuccessful]"),
            R"(["pointer-mismatch","wrong-result",false])");
}

TEST(Annotations, EscapeWhatWouldEndOrStartACommand) {
  Document document = clean_check();
  Finding& finding = document.findings.emplace_back(pointer_finding());
  finding.file = "a,b:c.cl";
  finding.message = "100%\r\n::stop-commands::x";
  EXPECT_EQ(github_annotations(document),
            "::error file=a%2Cb%3Ac.cl,line=2,col=5,title=pointer-mismatch::100%25%0A"
            "::stop-commands::x%0Ause 'f8v'%0Afails on mali-t604\n"
            "checked 2 kernels in 1 file on 2 targets: 1 error, 0 warnings\n");
  EXPECT_EQ(split(github_annotations(eventful_run(kHostile)), "\n").size(), 3);
}

TEST(Junit, CountsEveryOutcomeAndKeepsTextAsText) {
  const std::string xml = junit_report(eventful_run(kHostile));
  const Scratch scratch;
  EXPECT_EQ(shell("xmllint --noout " + scratch.write("junit.xml", xml)).err, "");
  EXPECT_EQ(xpath(xml, "concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors, ' ', /*/@skipped)"),
            "19 2 0 6");
  EXPECT_THAT(xpath(xml, "//testsuite[@name='pocl']//failure[@type='wrong-result']"),
              testing::StartsWith(kHostile.substr(0, kHostile.find('\x1b'))));
}

TEST(Reports, NoneIsGreenOverAMissingShard) {
  const Document document = passing_run({"a"}, {kPocl}, {1, 2});
  EXPECT_EQ(xpath(junit_report(document), "//error/@message"),
            "smoke: shard 2/2 is missing, or from other sources");
  EXPECT_THAT(markdown_report(document), testing::StartsWith("## clport: incomplete\n"));
  EXPECT_THAT(html_report(document), HasSubstr("<li>smoke: shard 2/2 is missing"));
}

TEST(Markdown, KeepsTextAsText) {
  const Document document = eventful_run(kHostile);
  const std::string text = gate_markdown(document, decide(document, {}, "2030-01-01"));
  EXPECT_THAT(text, testing::StartsWith("## Release gate: no, for 2 reasons\n"));
  EXPECT_THAT(text, HasSubstr("| pocl | cpu | pthread-x86 | 3.1 | 3 | 1 | 2 |\n"));
  EXPECT_THAT(text, HasSubstr(R"(\]\]&gt; &amp;amp; {{x}} \`a\|b\` \[l\](u) ::error::)"));
  EXPECT_THAT(replace_all(replace_all(text, "<pre>", ""), "</pre>", ""), Not(HasSubstr("<")));
}

TEST(Markdown, StaysShortHoweverMuchFails) {
  Document document = long_run(2000);
  std::ranges::for_each(document.results, make_wrong);
  document.results[0].reason.append(2'000'000, '&');
  const std::string text = gate_markdown(document, decide(document, {}, "2030-01-01"));
  EXPECT_THAT(text, HasSubstr("And 1980 more; the HTML report has all."));
  EXPECT_LT(text.size(), 50'000);
}

// The published schema allows new keys. Closing it here shows a key that it does not describe.
TEST(Schema, DescribesEveryKeyAndRefusesAnUnknownVerdict) {
  const Scratch scratch;
  scratch.write(
      "schema",
      queried(read_file(source_path("schema/results.schema.json")),
              R"((.. | objects | select(has("required"))).additionalProperties = false)"));
  const auto validated = [&](const std::string& json) {
    scratch.write("results", json);
    return shell("jsonschema -i results schema", scratch.path());
  };
  const Document document = eventful_run(kHostile);
  const std::string json = gate_json(document, decide(document, {}, "2030-01-01"));
  const Finished good = validated(json);
  EXPECT_EQ(good.status, 0) << good.err;
  EXPECT_THAT(validated(queried(json, R"(.results[0].verdict = "fine")")).err,
              HasSubstr("'fine' is not one of"));
}

}  // namespace
}  // namespace clport::test
