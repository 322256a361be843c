#include "model/data.hpp"

#include <cmath>
#include <fstream>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/overloaded.hpp"

namespace clport {

double Seeded::at(std::uint64_t index) const {
  const double unit = std::ldexp(1.0, -53) * static_cast<double>(random_bits(seed, index) >> 11U);
  if (whole_numbers || !is_floating(type)) {
    return rounded_to(type, low + std::floor(unit * (high - low + 1)));
  }
  return rounded_to(type, low + unit * (high - low));
}

Data Data::literal(Bytes bytes) {
  const std::uint64_t length = bytes.size();
  return {length, Repeated{std::move(bytes)}};
}

Bytes Data::materialise() const {
  const auto filled = [&](std::string_view pattern) {
    Bytes bytes(size, '\0');
    fill_with(bytes, pattern);
    return bytes;
  };
  const auto drawn = [&](const Seeded& seeded) {
    Bytes bytes(size, '\0');
    const std::size_t step = size_of(seeded.type);
    for (std::uint64_t index = 0; index < size / step; ++index) {
      store_scalar(seeded.type, seeded.at(index), &bytes[index * step]);
    }
    return bytes;
  };
  const auto loaded = [&](const FileRange& range) {
    Bytes bytes(size, '\0');
    std::ifstream file(range.path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(range.offset));
    if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
      throw Error("cannot read {} bytes at offset {} of {}", size, range.offset, range.path);
    }
    return bytes;
  };
  Bytes bytes =
      std::visit(Overloaded{[&](const Unwritten&) { return filled(kPoison); },
                            [&](const Repeated& data) { return filled(data.pattern); },
                            [](const Computed& data) { return data.make(); }, drawn, loaded},
                 recipe);
  if (bytes.size() != size) throw Error("a recipe made {} bytes, not {}", bytes.size(), size);
  return bytes;
}

void fill_with(std::span<char> bytes, std::string_view pattern) {
  if (pattern.empty()) return;
  std::size_t done = pattern.copy(bytes.data(), bytes.size());
  for (; done < bytes.size(); done *= 2) {
    std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));
  }
}

}  // namespace clport
