file(GLOB rule_sources CONFIGURE_DEPENDS *.cpp)
clport_library(rules SOURCES ${rule_sources} PUBLIC clport_checker_unit)
