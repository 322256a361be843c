#include "cli/pipeline/exec/portable_program.hpp"

#include <set>

#include "checker/dialect.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "vendors/catalogue.hpp"

namespace clport {
namespace {

namespace fs = std::filesystem;

// Each option as it was written, with its quotes, and with the value that follows -D or -I.
Strings options_in(std::string_view text) {
  Strings options;
  bool is_quoted = false;
  bool is_between = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' && (at == 0 || text[at - 1] != '\\')) is_quoted = !is_quoted;
    const bool is_space = !is_quoted && std::isspace(static_cast<unsigned char>(letter)) != 0;
    if (!is_space && is_between) {
      const bool is_value = !options.empty() && contains(Strings{"-D", "-I", "-x"}, options.back());
      is_value ? options.back() += ' ' : options.emplace_back();
    }
    if (!is_space) options.back() += letter;
    is_between = is_space;
  }
  return options;
}

template <typename Predicate>
std::string options_without(const std::string& text, Predicate is_unwanted) {
  Strings options = options_in(text);
  return std::erase_if(options, is_unwanted) == 0 ? text : join(options, " ");
}

// With its line break.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

// What follows "# name", if the line is that directive.
std::optional<std::string_view> directive_in(std::string_view line, std::string_view name) {
  line = trim(line);
  if (!line.starts_with('#')) return std::nullopt;
  line = trim(line.substr(1));
  return line.starts_with(name) ? std::optional(trim(line.substr(name.size()))) : std::nullopt;
}

bool ends_in_comment(std::string_view line, bool in_comment) {
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view pair = line.substr(at, 2);
    if (pair == (in_comment ? "*/" : "/*")) {
      in_comment = !in_comment;
      ++at;
    } else if (!in_comment && pair == "//") {
      break;
    } else if (!in_comment && line[at] == '"') {
      at = std::min(line.find('"', at + 1), line.size());
    }
  }
  return in_comment;
}

// Takes no notice of conditions: the headers' own guards still work once they are in place.
class Inliner {
 public:
  explicit Inliner(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

  void add(std::string_view text, const fs::path& beside) {
    if (text.starts_with(kByteOrderMark) && !open_.empty())
      text.remove_prefix(kByteOrderMark.size());
    for (bool in_comment = false; !text.empty();) {
      const std::string_view line = take_line(text);
      const auto name = in_comment ? std::nullopt : directive_in(line, "include");
      const bool is_once = !in_comment && !open_.empty() &&
                           directive_in(line, "pragma").value_or("").starts_with("once");
      in_comment = ends_in_comment(line, in_comment);
      if (is_once) {
        met_once_ = true;
      } else if (!name || !include(*name, beside)) {
        text_ += line;
      } else if (in_comment) {
        text_ += "/*\n";
      }
    }
  }

  const std::string& text() const { return text_; }
  bool needs_folders() const { return needs_folders_; }

 private:
  std::optional<fs::path> find(std::string_view operand, const fs::path& beside) const {
    const bool is_quoted = operand.starts_with('"');
    const std::string_view name = operand.substr(1, operand.find(is_quoted ? '"' : '>', 1) - 1);
    std::error_code ignored;
    if (is_quoted && !beside.empty() && fs::is_regular_file(beside / name, ignored))
      return beside / name;
    for (const fs::path& folder : folders_) {
      if (fs::is_regular_file(folder / name, ignored)) return folder / name;
    }
    return std::nullopt;
  }

  bool include(std::string_view operand, const fs::path& beside) {
    const bool is_computed = !operand.starts_with('"') && !operand.starts_with('<');
    const auto file = is_computed ? std::nullopt : find(operand, beside);
    if (is_computed || (file && text_.size() + fs::file_size(*file) > kLargestSource)) {
      needs_folders_ = true;
      return false;
    }
    if (!file) return false;
    const fs::path real = fs::canonical(*file);
    if (contains(open_, real)) return true;  // Its guard would have emptied it.
    const std::size_t start = text_.size();
    const bool outer_once = std::exchange(met_once_, false);
    open_.push_back(real);
    add(read_file(real), file->parent_path());
    open_.pop_back();
    if (!text_.ends_with('\n')) text_ += '\n';
    if (std::exchange(met_once_, outer_once)) {
      text_.insert(start,
                   fmt::format("#ifndef ONCE_{0}\n#define ONCE_{0}\n", hash_text(read_file(real))));
      text_ += "#endif\n";
    }
    return true;
  }

  std::vector<fs::path> folders_;
  std::vector<fs::path> open_;
  std::string text_;
  bool met_once_ = false;
  bool needs_folders_ = false;
};

std::string macro_name(const std::string& macro) { return macro.substr(0, macro.find('=')); }

// From NAME or NAME=VALUE.
std::string define_directive(const std::string& macro) {
  const std::size_t equals = macro.find('=');
  return fmt::format("#define {} {}\n", macro_name(macro),
                     equals == std::string::npos ? "1" : macro.substr(equals + 1));
}

// The names that tell one device from another.
const std::set<std::string, std::less<>>& device_macros() {
  static const auto names = [] {
    std::set<std::string, std::less<>> all;
    for (const Target& target : built_in_targets()) {
      for (const auto& macro : predefined_macros(target, {"-cl-std=CL3.0", {}}))
        all.insert(macro_name(macro));
    }
    return all;
  }();
  return names;
}

}  // namespace

layer::Unit self_contained(const layer::Unit& unit, const fs::path& folder) {
  std::vector<fs::path> folders;
  for (const auto& given : BuildOptions(unit.options, {}).include_folders)
    folders.push_back((folder / given).lexically_normal());
  folders.push_back(folder);
  Inliner inliner(folders);
  inliner.add(unit.source, {});
  const auto names_folder = [](const std::string& option) { return option.starts_with("-I"); };
  std::string options = options_without(unit.options, names_folder);
  for (const fs::path& kept : folders) {
    if (!inliner.needs_folders()) break;
    options += fmt::format(fmt::runtime(mentions(kept.string(), " ") ? " -I \"{}\"" : " -I {}"),
                           kept.string());
  }
  return {inliner.text(), inliner.needs_folders() ? std::string(trim(options)) : options};
}

layer::Unit joined(const std::vector<layer::Unit>& units) {
  const std::string& options = units.front().options;
  const bool share_options =
      std::ranges::all_of(units, [&](const auto& unit) { return unit.options == options; });
  const auto defines = [&](const std::string& option) {
    return !share_options && option.starts_with("-D");
  };
  layer::Unit whole{.options = options_without(options, defines)};
  for (const layer::Unit& unit : units) {
    const BuildOptions own(share_options ? "" : unit.options, {});
    for (const MacroOption& macro : own.macros) whole.source += define_directive(macro.definition);
    whole.source += unit.source + "\n";
    for (const MacroOption& macro : own.macros)
      whole.source += fmt::format("#undef {}\n", macro.name);
  }
  return whole;
}

std::string common_options(const std::string& options, const Strings& unwanted) {
  Strings kept = options_in(options);
  std::erase_if(kept, [&](const std::string& option) {
    const auto accepts = [&](const Target& target) {
      return matches_any(target.accepted_options, option);
    };
    return contains(unwanted, option) || !std::ranges::all_of(built_in_targets(), accepts);
  });
  return join(kept, " ");
}

std::string macro_prelude(const layer::Unit& unit, const Target& target, const Strings& others) {
  const BuildOptions options(unit.options, {});
  const Strings macros = predefined_macros(target, options);
  std::set<std::string_view> mentioned;
  for (std::string_view text : {std::string_view(unit.source), std::string_view(unit.options)}) {
    while (!text.empty()) {
      const std::string_view line = take_line(text);
      if (!directive_in(line, "pragma"))
        std::ranges::copy(identifiers_in(line), std::inserter(mentioned, mentioned.end()));
    }
  }
  std::string lines;
  for (const std::string_view name : mentioned) {
    const auto own = std::ranges::find(macros, name, macro_name);
    if (own == macros.end() && !device_macros().contains(name) && !contains(others, name)) continue;
    if (std::ranges::find(options.macros, name, &MacroOption::name) != options.macros.end())
      continue;
    lines += fmt::format("#undef {}\n{}", name, own == macros.end() ? "" : define_directive(*own));
  }
  if (lines.empty()) return "";
  return fmt::format("#ifndef {}  // The macros of {}.\n{}#endif\n", kCheckerMacro, target.name,
                     lines);
}

}  // namespace clport
