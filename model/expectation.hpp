#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/data.hpp"

namespace clport {

struct Axis {
  std::string name;  // "row"
  std::uint64_t extent = 1;
  std::uint64_t stride = 0;  // Bytes.
};

// Where an output's elements lie. Axes go from slowest to fastest, and elements are numbered in
// that order whatever the strides are.
struct View {
  Scalar type = Scalar::kF32;
  std::uint64_t offset = 0;  // Bytes from the start of the output.
  std::vector<Axis> axes;
  // Bytes from a real part to its imaginary part; 0 for real elements.
  std::uint64_t imaginary_offset = 0;

  std::uint64_t count() const;
  std::size_t parts() const { return imaginary_offset == 0 ? 1 : 2; }
  std::uint64_t offset_of(std::uint64_t element) const;
  std::vector<std::uint64_t> coordinates_of(std::uint64_t element) const;
  std::string describe(std::uint64_t element) const;  // "row 3, column 7"
};

// In every oracle, a list of values holds View::parts() numbers per element. NaN matches NaN.

// Each element has exactly these bits; `bytes` holds the elements densely, in order.
struct ExactBytes {
  Bytes bytes;
};

// |actual - value| <= bound, on the modulus for complex elements. A zero bound is exact equality
// with -0 taken as +0.
struct ElementBounds {
  std::vector<double> values;
  std::vector<double> bounds;
  std::vector<std::uint64_t> elements;  // Which elements these are, ascending; empty for all.
};

// The 2-norm of the error in each block of consecutive elements is within that block's bound.
struct NormBounds {
  std::vector<double> values;
  std::vector<double> bounds;  // One per block; the blocks are of equal length.
};

struct CodeField {
  std::string name;                 // "scale", "code 17"
  std::vector<std::uint32_t> bits;  // Positions in the block, least significant first.
  bool is_signed = false;
};

// Each element is a block of bit fields, and each field lies in its own range of codes.
struct AlternativeCodes {
  std::uint64_t block_bytes = 0;
  std::vector<CodeField> fields;
  std::vector<std::int32_t> lowest;  // One per field of each block.
  std::vector<std::int32_t> highest;
};

// For outputs too large for a full reference: the sum of each line along the fastest axis, under
// each set of weights, is within a bound.
struct Projections {
  std::vector<std::vector<double>> weights;
  std::vector<double> values;  // For each line, for each set of weights.
  std::vector<double> bounds;
};

using Oracle = std::variant<ExactBytes, ElementBounds, NormBounds, AlternativeCodes, Projections>;

struct Expectation {
  std::size_t output = 0;  // Which Read of the workload.
  std::string name;        // "C", "output 0", "upload of A"
  std::string input;       // What it was computed from, where a case has several: "input 0".
  View view;
  // All must hold. Computed on demand, once per case however many devices ran it.
  std::function<std::vector<Oracle>()> oracles;
  // What the output held before the kernels ran. Where given, bytes outside the views of all the
  // output's expectations must still hold it, and elements that do are named as never written.
  std::optional<Data> before;
};

}  // namespace clport
