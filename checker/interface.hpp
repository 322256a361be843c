#pragma once

#include <vector>

#include "checker/unit.hpp"
#include "model/interface.hpp"

namespace clport {

std::vector<KernelInterface> interfaces_of(const Unit& unit);

}  // namespace clport
