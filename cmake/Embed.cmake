# Script behind clport_embed(): writes FILES into OUTPUT as string literals.
set(entries "")
foreach(name IN LISTS FILES)
  file(READ ${name} text)
  string(APPEND entries "      {\"${name}\", R\"clport_file(${text})clport_file\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"support/embedded.hpp\"

namespace clport {
std::span<const EmbeddedFile> ${FUNCTION}() {
  static const EmbeddedFile files[] = {
${entries}  };
  return files;
}
}  // namespace clport
")
