#include <cmath>

#include "generator/fft/fft.hpp"
#include "support/hash.hpp"

namespace clport::fft {
namespace {

// Calls `visit` with each stored position in order, x fastest.
template <typename Visitor>
void for_each_position(const Position& extents, Visitor visit) {
  const std::uint64_t count = extents[0] * extents[1] * extents[2] * extents[3];
  for (std::uint64_t number = 0; number < count; ++number) {
    Position position{};
    std::uint64_t rest = number;
    for (std::size_t axis = 0; axis < extents.size(); rest /= extents[axis++]) {
      position[axis] = rest % extents[axis];
    }
    visit(position);
  }
}

// These two do what the callbacks of fft/access.cl.mustache do.
long double load_factor(const Problem& problem, std::uint64_t at) {
  const bool called = problem.callback == "load" || problem.callback == "both";
  return called && at % 3 == 0 ? 0.5 : 1;
}

long double store_factor(const Problem& problem, std::uint64_t at) {
  const bool called = problem.callback == "store" || problem.callback == "both";
  return called && at % 3 == 0 ? -1 : 1;
}

// Densely, and conjugated for an inverse transform.
std::vector<Wide> loaded(const Problem& problem, const Data& data) {
  const Bytes bytes = data.materialise();
  const Scalar type = problem.arithmetic.type();
  const Signal& input = problem.input;
  const auto real_at = [&](std::uint64_t at) {
    return load_scalar(type, &bytes[at * size_of(type)]);
  };
  std::vector<Wide> values;
  for_each_position(input.extents, [&](const Position& position) {
    const std::uint64_t at = input.at(position);
    const double imaginary = input.form == Form::kReal ? 0 : real_at(at + input.plane_step);
    values.push_back(Wide(real_at(at), problem.inverse ? -imaginary : imaginary) *
                     load_factor(problem, at));
  });
  return values;
}

std::vector<Wide> mirrored(const std::vector<Wide>& halves, std::uint64_t length) {
  const std::uint64_t width = length / 2 + 1;
  std::vector<Wide> whole;
  for (std::uint64_t first = 0; first < halves.size(); first += width) {
    for (std::uint64_t x = 0; x < length; ++x) {
      whole.push_back(x < width ? halves[first + x] : std::conj(halves[first + length - x]));
    }
  }
  return whole;
}

// Whole complex arrays, even where the output keeps only half of each or only its real parts.
std::vector<Wide> exact_result(const Problem& problem, const Data& data) {
  std::vector<Wide> values = loaded(problem, data);
  const std::uint64_t width = problem.input.extents[0];
  transform_lines(values, problem.lengths[2], width * problem.lengths[1]);
  transform_lines(values, problem.lengths[1], width);
  if (problem.input.form == Form::kHalfSpectrum) values = mirrored(values, problem.lengths[0]);
  transform_lines(values, problem.lengths[0], 1);
  if (!problem.inverse) return values;
  for (Wide& value : values) value = std::conj(value) / static_cast<long double>(problem.points());
  return values;
}

}  // namespace

Data input_data(const Problem& problem, std::uint64_t size, std::uint64_t seed) {
  const Scalar type = problem.arithmetic.type();
  const std::uint64_t bytes = size * size_of(type);
  if (!problem.impulse) return {bytes, Seeded{type, seed}};
  return {bytes, Computed{[=, input = problem.input] {
            Bytes impulses(bytes, '\0');
            for (std::uint64_t batch = 0; batch < input.extents[3]; ++batch) {
              Position position{0, 0, 0, batch};
              for (const std::size_t axis : {0, 1, 2}) {
                position[axis] = random_bits(seed, 3 * batch + axis) % input.extents[axis];
              }
              store_scalar(type, 1, &impulses[input.at(position) * size_of(type)]);
            }
            return impulses;
          }}};
}

std::vector<Oracle> oracles(const Problem& problem, const Data& input) {
  const std::vector<Wide> exact = exact_result(problem, input);
  const Signal& output = problem.output;
  const Extents& lengths = problem.lengths;
  NormBounds oracle;
  for_each_position(output.extents, [&](const Position& position) {
    const auto [x, y, z, batch] = position;
    const Wide value = exact[((batch * lengths[2] + z) * lengths[1] + y) * lengths[0] + x] *
                       store_factor(problem, output.at(position));
    oracle.values.push_back(static_cast<double>(value.real()));
    if (output.form != Form::kReal) oracle.values.push_back(static_cast<double>(value.imag()));
  });
  const double relative = relative_bound(problem);
  for (std::uint64_t first = 0; first < exact.size(); first += problem.points()) {
    long double squares = 0;
    for (const Wide& value : std::span(exact).subspan(first, problem.points())) {
      squares += std::norm(value);
    }
    oracle.bounds.push_back(relative * static_cast<double>(std::sqrt(squares)));
  }
  return {std::move(oracle)};
}

}  // namespace clport::fft
