#include "model/expectation.hpp"

#include "support/text.hpp"

namespace clport {

std::uint64_t View::count() const {
  std::uint64_t elements = 1;
  for (const Axis& axis : axes) elements *= axis.extent;
  return elements;
}

std::uint64_t View::offset_of(std::uint64_t element) const {
  std::uint64_t position = offset;
  for (std::size_t axis = axes.size(); axis-- > 0;) {
    position += element % axes[axis].extent * axes[axis].stride;
    element /= axes[axis].extent;
  }
  return position;
}

std::vector<std::uint64_t> View::coordinates_of(std::uint64_t element) const {
  std::vector<std::uint64_t> coordinates(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0;) {
    coordinates[axis] = element % axes[axis].extent;
    element /= axes[axis].extent;
  }
  return coordinates;
}

std::string View::describe(std::uint64_t element) const {
  const auto coordinates = coordinates_of(element);
  Strings named;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    // An outer axis of one element says nothing.
    if (axes[axis].extent == 1 && axis + 2 < axes.size()) continue;
    named.push_back(fmt::format("{} {}", axes[axis].name, coordinates[axis]));
  }
  return join(named);
}

}  // namespace clport
