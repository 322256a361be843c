#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace clport {

enum class Scalar { kI8, kU8, kI16, kU16, kI32, kU32, kI64, kU64, kF16, kBf16, kF32, kF64 };

std::size_t size_of(Scalar type);
std::string_view name_of(Scalar type);  // "f32"
constexpr bool is_floating(Scalar type) { return type >= Scalar::kF16; }

// Little-endian, at any alignment. Storing rounds to nearest even.
double load_scalar(Scalar type, const char* bytes);
void store_scalar(Scalar type, double value, char* bytes);

// The value that storing and loading gives back.
double rounded_to(Scalar type, double value);

}  // namespace clport
