#include "model/case.hpp"

#include "support/hash.hpp"

namespace clport {

Bytes Memory::initial_bytes() const {
  Bytes bytes = contents.materialise();
  for (const ByteRange& range : unwritten) {
    fill_with(std::span(bytes).subspan(range.offset, range.size), kPoison);
  }
  return bytes;
}

std::vector<Read> Workload::reads() const {
  std::vector<Read> found;
  for (const Command& command : commands) {
    if (const auto* read = std::get_if<Read>(&command.action)) found.push_back(*read);
  }
  return found;
}

std::string source_hash(const Workload& workload) {
  std::string hashes;
  for (const Program& program : workload.programs) {
    hashes += hash_text(program.source) + hash_text(program.options);
  }
  return hash_text(hashes);
}

}  // namespace clport
