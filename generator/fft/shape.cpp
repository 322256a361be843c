#include <bit>

#include "generator/fft/fft.hpp"

namespace clport::fft {
namespace {

// The kernels try them in this order too.
constexpr std::array<std::uint64_t, 8> kRadices{8, 4, 2, 3, 5, 7, 11, 13};

std::uint64_t reals_per_element(const Problem& problem, Form form) {
  return form == Form::kReal || problem.planar ? 1 : 2;
}

Signal line_of(const Problem& problem, Form form, std::uint64_t stride) {
  const Extents& lengths = problem.lengths;
  const std::uint64_t width = form == Form::kHalfSpectrum ? lengths[0] / 2 + 1 : lengths[0];
  return {.form = form,
          .extents = {width, lengths[1], lengths[2], problem.batch},
          .steps = {stride * reals_per_element(problem, form)}};
}

std::uint64_t line_reals(const Signal& signal) { return signal.extents[0] * signal.steps[0]; }

// Lays out rows of `row` real numbers. Keys count elements of `unit` real numbers each.
void stack_lines(Signal& signal, const Problem& problem, const Parameters& parameters,
                 std::uint64_t row, std::uint64_t unit) {
  signal.offset = parameters.count("offset") * unit;
  signal.steps[1] = row + parameters.count("pad") * unit;
  signal.steps[2] = signal.steps[1] * signal.extents[1];
  signal.steps[3] = signal.steps[2] * signal.extents[2] + parameters.count("gap") * unit;
  if (problem.planar) signal.plane_step = signal.offset + signal.steps[3] * problem.batch;
}

}  // namespace

std::uint64_t Signal::at(const Position& position) const {
  std::uint64_t index = offset;
  for (std::size_t axis = 0; axis < steps.size(); ++axis) index += position[axis] * steps[axis];
  return index;
}

std::uint64_t Signal::size() const {
  if (extents[3] == 0) return offset + 2;
  const std::uint64_t last = at({extents[0] - 1, extents[1] - 1, extents[2] - 1, extents[3] - 1});
  return last + 1 + (form == Form::kReal ? 0 : plane_step);
}

std::uint64_t transform_length(std::uint64_t length) {
  std::uint64_t rest = length;
  for (const std::uint64_t radix : kRadices) {
    while (rest % radix == 0) rest /= radix;
  }
  return rest == 1 ? length : std::bit_ceil(2 * length - 1);
}

Problem::Problem(const Parameters& parameters)
    : arithmetic(parameters.is("type", "f64") ? Scalar::kF64 : Scalar::kF32, parameters),
      lengths{parameters.count("N"), parameters.count("NY"), parameters.count("NZ")},
      batch(parameters.count("batch")),
      inverse(parameters.is("direction", "inverse")),
      in_place(parameters.is("place", "in")),
      planar(parameters.is("layout", "planar")),
      in_local_memory(parameters.is("method", "local")),
      computes_twiddles(parameters.is("twiddles", "computed")),
      impulse(parameters.is("data", "impulse")),
      largest_radix(parameters.count("radix")),
      group(parameters.count("group")),
      callback(parameters.text("callback")) {
  std::pair forms(Form::kComplex, Form::kComplex);
  if (parameters.is("kind", "r2c")) forms = {Form::kReal, Form::kHalfSpectrum};
  if (parameters.is("kind", "c2r")) forms = {Form::kHalfSpectrum, Form::kReal};
  input = line_of(*this, forms.first, parameters.count("stride"));
  output = line_of(*this, forms.second, parameters.count("ostride"));
  // In place, a row has room for whichever of its two forms is the longer.
  const std::uint64_t shared_row = std::max(line_reals(input), line_reals(output));
  for (Signal* signal : {&input, &output}) {
    stack_lines(*signal, *this, parameters, in_place ? shared_row : line_reals(*signal),
                reals_per_element(*this, in_place ? Form::kComplex : signal->form));
  }
}

std::vector<std::size_t> Problem::axes() const {
  std::vector<std::size_t> order{0};
  for (const std::size_t axis : {1, 2}) {
    if (lengths[axis] > 1) order.push_back(axis);
  }
  // Only the transform along x turns real numbers into complex ones, or back.
  if (output.form == Form::kReal) std::ranges::reverse(order);
  return order;
}

std::vector<std::uint64_t> Problem::stages(std::uint64_t length) const {
  std::vector<std::uint64_t> radices;
  for (const std::uint64_t radix : kRadices) {
    if (radix % 2 == 0 && radix > largest_radix) continue;
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  }
  return radices;
}

std::uint64_t Problem::local_bytes() const {
  std::uint64_t longest = 1;
  for (const std::uint64_t length : lengths) longest = std::max(longest, transform_length(length));
  // Stages read one copy of the line and write the other.
  return 2 * longest * 2 * size_of(arithmetic.type());
}

}  // namespace clport::fft
