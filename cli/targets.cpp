#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "vendors/catalogue.hpp"

namespace clport {
namespace {

void list_targets() {
  constexpr std::string_view kRow = "{:<19}{:<13}{:<10}{:<6}{:<8}{}\n";
  print_out(fmt::format(kRow, "target", "vendor", "OpenCL C", "bits", "common", "device"));
  for (const Target& target : built_in_targets()) {
    const LanguageVersion highest = target.capabilities.language_versions.back();
    const std::string versions =
        version_text(target.default_version) +
        (highest == target.default_version ? "" : "-" + version_text(highest));
    print_out(fmt::format(kRow, target.name, target.vendor, versions,
                          target.capabilities.address_bits, target.common ? "yes" : "",
                          target.summary));
  }
}

void show_target(const Target& target) {
  print_out(fmt::format("{}: {}\n\n", target.name, target.summary));
  for (const Fact& fact : target.facts) {
    print_out(fmt::format("{:<32} {}  [{}]\n", fact.key, fact.value,
                          fact.source.empty() ? "assumed" : "source: " + fact.source));
  }
  print_out("\nOther rules have their default severity; 'clport explain RULE' gives it.\n");
}

}  // namespace

void add_targets_command(CLI::App& app, int& /*status*/) {
  const auto name = std::make_shared<std::string>();
  CLI::App& command = *app.add_subcommand("targets", "List the devices that clport can predict");
  CLI::App& show = *command.add_subcommand("show", "Print a target's facts and their sources");
  show.add_option("target", *name, "A name or a file")->required();
  command.callback(
      [name, &show] { show.parsed() ? show_target(find_target(*name)) : list_targets(); });
}

}  // namespace clport
