#include "tests/kit/kit.hpp"

namespace clport::test {
namespace {

using testing::HasSubstr;

// What bash offers at the end of `line`.
std::string bash_offers(const std::string& line) {
  const std::string script = fmt::format(
      R"(source <(clport completion bash); COMP_WORDS=({}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
         _clport; echo "${{COMPREPLY[*]}}")",
      line);
  return std::string(trim(shell("bash -c " + shell_quoted(script)).out));
}

TEST(Completion, BashOffersCommandsFlagsAndValues) {
  EXPECT_EQ(bash_offers("clport ga"), "gate");
  EXPECT_EQ(bash_offers("clport gate results --p"), "--policy");
  EXPECT_EQ(bash_offers("clport report --format j"), "junit json");
  EXPECT_EQ(bash_offers("clport explain pointer-mi"), "pointer-mismatch");
  EXPECT_EQ(bash_offers("clport run smo"), "smoke");
  EXPECT_EQ(bash_offers("clport run --target pocl,mali-t6"), "pocl,mali-t604");
  EXPECT_EQ(bash_offers("clport targets show mali-t6"), "mali-t604");
  EXPECT_EQ(bash_offers("clport run --out ''"), "");
}

TEST(Completion, FishOffersValues) {
  if (shell("command -v fish").status != 0) GTEST_SKIP() << "fish is not installed";
  const Finished fish = shell(
      R"(fish --no-config -c 'clport completion fish | source; complete -C "clport report --format ju"' | cut -f1)");
  EXPECT_EQ(fish.out + fish.err, "junit\n");
}

TEST(Completion, ZshOffersValues) {
  if (shell("command -v zsh").status != 0) GTEST_SKIP() << "zsh is not installed";
  const Scratch scratch;
  const Finished zsh = shell(
      fmt::format(
          "clport completion zsh >_clport && timeout 60 zsh -f {} 'clport report --format ju'",
          shell_quoted(source_path("tests/packaging/complete.zsh").string())),
      scratch.path());
  EXPECT_THAT(zsh.out, HasSubstr("completed: clport report --format junit"));
}

TEST(Manual, HasEveryCommandAndFlagThatHelpHas) {
  const Finished page = shell("clport manual | groff -man -ww -Tascii -P-cbou -rLL=200n");
  EXPECT_EQ(page.err, "");
  const Strings commands =
      split(shell("clport --help | sed -n 's/^  \\([a-z]\\+\\) .*/\\1/p'").out, "\n");
  ASSERT_THAT(commands, testing::IsSupersetOf({"run", "check", "gate", "report", "targets"}));
  for (const auto& command : commands) {
    const auto begin = page.out.find("\n   clport " + command);
    ASSERT_NE(begin, std::string::npos) << command;
    const std::string section =
        page.out.substr(begin, page.out.find("\n   clport ", begin + 1) - begin);
    const std::string offered = bash_offers(fmt::format("clport {} --", command));
    const std::string help =
        shell(fmt::format("clport {} --help | grep -oP '^  (-.,)?\\K--[a-z-]+'", command)).out;
    for (const auto& flag : split(help, "\n")) {
      EXPECT_THAT(offered, HasSubstr(flag)) << command;
      EXPECT_TRUE(flag == "--help" || mentions(section, flag)) << command << " " << flag;
    }
  }
}

}  // namespace
}  // namespace clport::test
