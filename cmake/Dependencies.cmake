# Everything comes from the system's packages; ci/packages lists them.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(OpenCL REQUIRED)

# Header-only or static, so that the programs can be copied to a machine that has the GPU.
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
if(CLPORT_WORKER_ONLY)
  return()
endif()

find_package(CLI11 REQUIRED)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
find_path(KISSFFT_INCLUDE_DIR kissfft/kissfft.hh REQUIRED)
find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml REQUIRED)

# Clang's own CMake package insists on every clang tool being installed, so look for the parts.
set(CLPORT_LLVM_ROOT /usr/lib/llvm-${CLPORT_LLVM_VERSION} CACHE PATH "Where LLVM is installed")
set(in_llvm PATHS ${CLPORT_LLVM_ROOT} NO_DEFAULT_PATH REQUIRED)
find_path(CLANG_INCLUDE_DIR clang/AST/Expr.h PATH_SUFFIXES include ${in_llvm})
find_path(CLANG_OPENCL_HEADER_DIR opencl-c-base.h
  PATH_SUFFIXES lib/clang/${CLPORT_LLVM_VERSION}/include ${in_llvm})
find_library(CLANG_LIBRARY clang-cpp PATH_SUFFIXES lib ${in_llvm})
find_library(LLVM_LIBRARY NAMES LLVM-${CLPORT_LLVM_VERSION} LLVM PATH_SUFFIXES lib ${in_llvm})
add_library(clang_cpp INTERFACE IMPORTED)
target_include_directories(clang_cpp INTERFACE ${CLANG_INCLUDE_DIR})
target_link_libraries(clang_cpp INTERFACE ${CLANG_LIBRARY} ${LLVM_LIBRARY})
