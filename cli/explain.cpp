#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/rule_pages.hpp"

namespace clport {

void add_explain_command(CLI::App& app, int& /*status*/) {
  const auto name = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("explain", "Say what a rule finds, why it matters and how to mend it");
  command.add_option("rule", *name, "A rule's name; with none, list them");
  const CLI::Option* all = command.add_flag("--all")->description("Print every rule's page");
  command.callback([name, all] {
    if (all->count() > 0) return print_out(rule_manual());
    if (!name->empty())
      return print_out(fmt::format("{}{}\n", rule_page(lower_case(*name)), kRefusalNote));
    for (const RuleSummary& rule : rule_summaries())
      print_out(fmt::format("{:<26}{}\n", rule.name, rule.summary));
  });
}

}  // namespace clport
