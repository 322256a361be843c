#include "cli/pipeline/native/flat_program.hpp"

#include <filesystem>

#include "checker/build_options.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "vendors/logs/messages.hpp"

namespace clport {
namespace {

namespace fs = std::filesystem;

// Whether a block comment is open after the line.
bool ends_in_comment(std::string_view line, bool in_comment) {
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view pair = line.substr(at, 2);
    if (pair == (in_comment ? "*/" : "/*")) {
      in_comment = !in_comment;
      ++at;
    } else if (!in_comment && pair == "//") {
      break;
    } else if (!in_comment && (line[at] == '"' || line[at] == '\'')) {
      const char quote = line[at];
      while (++at < line.size() && line[at] != quote) at += line[at] == '\\' ? 1 : 0;
    }
  }
  return in_comment;
}

// What follows "#directive"; nothing for any other line.
std::optional<std::string_view> operand_of(std::string_view directive, std::string_view line) {
  if (!trim(line).starts_with('#')) return std::nullopt;
  const std::string_view words = trim(trim(line).substr(1));
  if (!words.starts_with(directive) || identifiers_in(words).front() != directive) return {};
  return trim(words.substr(directive.size()));
}

// A driver on another machine may refuse a folder that is not there. A quoted one stays, since
// some drivers refuse the quotes.
std::string without_include_folders(std::string options, const BuildOptions& parsed) {
  options = " " + options + " ";
  for (const auto& folder : parsed.include_folders) {
    for (const char* form : {" -I {} ", " -I{} "}) {
      options = replace_all(options, fmt::format(fmt::runtime(form), folder), " ");
    }
  }
  return std::string(trim(options));
}

}  // namespace

FlatProgram::FlatProgram(const CheckRequest& request) {
  const BuildOptions all(request.options, request.extra_options);
  options_ = without_include_folders(request.options, all);
  folders_ = all.include_folders;
  for (const Fragment& fragment : request.fragments) {
    folders_.push_back(fs::path(fragment.file).parent_path() / ".");
  }
  files_.push_back(request.fragments.front().file);
  if (request.fragments.front().text.starts_with(kByteOrderMark)) text_ = kByteOrderMark;

  Strings words;
  for (const MacroOption& macro : BuildOptions("", request.extra_options).macros) {
    // Drivers do not agree on how to quote a blank in an option.
    const std::string& definition = macro.definition;
    if (definition.find_first_of(" \t\"'\\") == std::string::npos) {
      words.push_back("-D " + definition);
      continue;
    }
    const auto equals = std::min(definition.find('='), definition.size() - 1);
    add_line(
        fmt::format("#define {} {}", definition.substr(0, equals), definition.substr(equals + 1)),
        0, 0);
  }
  for (const Fragment& fragment : request.fragments) add_file(fragment.file, fragment.text);
  for (const auto& folder : is_self_contained_ ? Strings{} : folders_) {
    const std::string path = fs::absolute(folder).lexically_normal();
    words.push_back(fmt::format("-I {0}{1}{0}", mentions(path, " ") ? "\"" : "", path));
  }
  if (!options_.empty()) words.insert(words.begin(), options_);
  options_ = join(words, " ");
}

void FlatProgram::add_line(std::string_view line, std::size_t file, std::uint32_t number) {
  origins_.push_back({file, number, text_.size()});
  text_.append(line).push_back('\n');
  if (text_.size() > kLargestSource) {
    throw Error("with its included files it is over the limit of {} MiB", kLargestSource >> 20U);
  }
}

void FlatProgram::add_file(const std::string& file, std::string_view text) {
  const std::size_t index = files_.size();
  files_.push_back(file);
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  bool in_comment = false;
  bool continues = false;
  bool is_guarded = false;
  std::uint32_t number = 0;
  for (const auto& line : lines_of(text)) {
    const std::string_view code = in_comment || continues ? "" : std::string_view(line);
    in_comment = ends_in_comment(line, in_comment);
    continues = line.ends_with('\\');
    const auto included = operand_of("include", code);
    ++number;
    if ((included && add_included(*included, index)) || operand_of("line", code)) {
      add_line(in_comment ? "/*" : "", index, number);
    } else if (!is_guarded && operand_of("pragma", code).value_or("").starts_with("once")) {
      is_guarded = true;
      add_line(fmt::format("#ifndef CLPORT_ONCE_{}", hash_text(text)), index, number);
      add_line(fmt::format("#define CLPORT_ONCE_{}", hash_text(text)), index, number);
    } else {
      add_line(line, index, number);
    }
  }
  if (continues) add_line("", index, number);
  if (is_guarded) add_line("#endif", index, number);
}

// Conditions are not evaluated, so a file that is not found is left for the compiler to miss.
bool FlatProgram::add_included(std::string_view operand, std::size_t includer) {
  if (!operand.starts_with('"') && !operand.starts_with('<')) {
    is_self_contained_ = false;
    return false;
  }
  const std::string_view name = operand.substr(1, operand.find_first_of("\">", 1) - 1);
  Strings folders = folders_;
  if (operand.starts_with('"')) {
    folders.insert(folders.begin(), fs::path(files_[includer]).parent_path());
  }
  for (const auto& folder : folders) {
    const fs::path file = fs::path(folder) / name;
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored) || fs::file_size(file) > kLargestSource) continue;
    // A file that includes itself has a guard, or no compiler could build it.
    const std::string real = fs::canonical(file);
    if (contains(open_files_, real)) return true;
    open_files_.push_back(real);
    add_file(file.lexically_normal(), read_file(file));
    open_files_.pop_back();
    return true;
  }
  return false;
}

std::string FlatProgram::hash() const { return hash_text(hash_text(text_) + options_); }

Finding FlatProgram::place_of(std::uint32_t line, std::uint32_t column) const {
  if (line == 0 || line > origins_.size() || origins_[line - 1].line == 0) {
    return {.file = files_.front()};
  }
  const Origin& origin = origins_[line - 1];
  return {
      .file = files_[origin.file],
      .line = origin.line,
      .column = std::max(column, 1U),
      .source_line = text_.substr(origin.offset, text_.find('\n', origin.offset) - origin.offset)};
}

Program with_headers_inside(const Program& program) {
  const BuildOptions parsed(program.options, {});
  if (parsed.include_folders.empty()) return program;
  const FlatProgram flat(
      {.fragments = {{program.name, program.source}}, .options = program.options});
  if (!flat.is_self_contained()) return program;
  std::string options = flat.options();
  for (const auto& folder : parsed.quoted_includes) {
    for (const char* form : {"-I \"{}\"", "-I\"{}\""})
      options = replace_all(options, fmt::format(fmt::runtime(form), folder), "");
  }
  return {program.name, flat.text(), options};
}

}  // namespace clport
