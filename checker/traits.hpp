#pragma once

#include "checker/unit.hpp"
#include "model/check_messages.hpp"

namespace clport {

ProgramTraits traits_of(const Unit& unit);

}  // namespace clport
