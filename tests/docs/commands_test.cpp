#include "tests/kit/kit.hpp"

// Each page's commands are run in order, in a copy of examples/. After `<!-- needs ... -->`, a
// block's commands need what the tests do not have, and only their flags are checked.
namespace clport::test {
namespace {

namespace fs = std::filesystem;
using testing::AnyOf;
using testing::HasSubstr;

struct ShownCommand {
  std::string text;
  bool can_run = true;
  Strings output;  // As a console block shows it, with "..." for lines left out.
};

std::vector<ShownCommand> commands_in(const std::string& page) {
  std::vector<ShownCommand> commands;
  std::string fence;
  bool can_run = true;
  for (const auto& line : split(page, "\n")) {
    if (line.starts_with("```")) {
      can_run = can_run || !fence.empty();
      fence = fence.empty() ? line : "";
    } else if (line.starts_with("<!-- needs ")) {
      can_run = false;
    } else if (fence == "```sh" || (fence == "```console" && line.starts_with("$ "))) {
      commands.push_back({line.substr(fence == "```sh" ? 0 : 2), can_run});
    } else if (fence == "```console") {
      commands.back().output.push_back(line);
    }
  }
  return commands;
}

void expect_known_flags(const std::string& command) {
  const Strings words =
      split(command.substr(0, std::min(command.find(" #"), command.find(" -- "))), " ");
  if (words.size() < 3 || words[0] != "clport") return;
  const Finished help =
      shell(fmt::format("clport {} {} --help", words[1], words[1] == "targets" ? words[2] : ""));
  EXPECT_EQ(help.status, 0);
  for (const auto& word : words) {
    if (!word.starts_with("--")) continue;
    EXPECT_THAT(help.out, AnyOf(HasSubstr(word + " "), HasSubstr(word + "\n")));
  }
}

void expect_to_work(const ShownCommand& command, const fs::path& folder) {
  const Finished finished = shell("bash -c " + shell_quoted(command.text + "\n") + " 2>&1", folder);
  // Findings are what many of them are there to show.
  EXPECT_THAT(finished.status, AnyOf(0, 1)) << finished.out;
  if (command.output.empty()) return;
  const Strings printed = split(finished.out, "\n");
  if (!contains(command.output, "...")) {
    EXPECT_EQ(printed, command.output);
  }
  for (const auto& line : command.output)
    EXPECT_TRUE(line == "..." || contains(printed, line)) << line << "\n" << finished.out;
}

Strings pages() {
  Strings found{"README.md"};
  for (const auto& file : fs::recursive_directory_iterator(source_path("docs"))) {
    if (file.path().extension() == ".md") found.push_back(fs::relative(file, source_path("")));
  }
  return found;
}

TEST(Docs, CommandsWork) {
  std::size_t ran = 0;
  for (const auto& page : pages()) {
    const Scratch folder;
    fs::copy(source_path("examples"), folder.path(), fs::copy_options::recursive);
    for (const ShownCommand& command : commands_in(read_file(source_path(page)))) {
      SCOPED_TRACE(page + ": " + command.text);
      ran += command.can_run ? 1 : 0;
      command.can_run ? expect_to_work(command, folder.path()) : expect_known_flags(command.text);
    }
  }
  EXPECT_GT(ran, 0);
}

TEST(Docs, LinksLeadToPagesAndHeadings) {
  for (const auto& page : pages()) {
    const std::string text = read_file(source_path(page));
    for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos;) {
      at += 2;
      const std::string link = text.substr(at, text.find(')', at) - at);
      if (!matches_any({"*.md", "*.md#*", "#*", "../*"}, link)) continue;
      const std::size_t mark = link.find('#');
      const fs::path file =
          mark == 0 ? source_path(page) : source_path(page).parent_path() / link.substr(0, mark);
      ASSERT_TRUE(fs::exists(file)) << page << ": " << link;
      if (mark == std::string::npos) continue;
      Strings anchors;
      for (std::string line : split(lower_case(read_file(file)), "\n")) {
        if (!line.starts_with('#')) continue;
        std::erase_if(line, [](unsigned char letter) {
          return std::isalnum(letter) == 0 && letter != ' ' && letter != '-' && letter != '_';
        });
        anchors.push_back(replace_all(std::string(trim(line)), " ", "-"));
      }
      EXPECT_TRUE(contains(anchors, link.substr(mark + 1))) << page << ": " << link;
    }
  }
}

}  // namespace
}  // namespace clport::test
