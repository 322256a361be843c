#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <variant>

#include "model/scalar.hpp"

namespace clport {

using Bytes = std::string;

template <typename Value>
Bytes bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename Range>
Bytes bytes_of_all(const Range& values) {
  return {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()};
}

// Nothing is promised about these bytes. The harness fills them with poison.
struct Unwritten {};

// `pattern` over and over; a literal is a pattern as long as the data.
struct Repeated {
  Bytes pattern;
};

// Uniform values in [low, high], the same on every machine.
struct Seeded {
  Scalar type = Scalar::kF32;
  std::uint64_t seed = 0;
  double low = -1;
  double high = 1;
  bool whole_numbers = false;

  // Element `index` as it is stored, so that a reference needs no copy of its inputs.
  double at(std::uint64_t index) const;
};

struct FileRange {
  std::string path;
  std::uint64_t offset = 0;
};

// Bytes that cost something to make, such as a table of twiddles. Made anew on each use.
struct Computed {
  std::function<Bytes()> make;
};

// A recipe for bytes. Holding one takes no memory, so launches are checked before any is taken.
struct Data {
  std::uint64_t size = 0;
  std::variant<Unwritten, Repeated, Seeded, FileRange, Computed> recipe;

  static Data literal(Bytes bytes);

  Bytes materialise() const;
};

// What fills unwritten bytes and guard zones. It reads as NaN in f16, bf16 and f32 (signalling, so
// arithmetic changes it) and as -7e306 in f64.
inline constexpr std::string_view kPoison = "\xa5\xff";

void fill_with(std::span<char> bytes, std::string_view pattern);

}  // namespace clport
