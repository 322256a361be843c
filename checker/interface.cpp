#include "checker/interface.hpp"

#include "checker/findings.hpp"
#include "checker/resources.hpp"

namespace clport {
namespace {

ParameterKind kind_of(clang::QualType type) {
  if (type->isImageType()) return ParameterKind::kImage;
  if (type->isSamplerT()) return ParameterKind::kSampler;
  if (!type->isPointerType()) return ParameterKind::kValue;
  const clang::LangAS space = type->getPointeeType().getAddressSpace();
  if (space == clang::LangAS::opencl_local) return ParameterKind::kLocal;
  return space == clang::LangAS::opencl_constant ? ParameterKind::kConstant
                                                 : ParameterKind::kGlobal;
}

}  // namespace

std::vector<KernelInterface> interfaces_of(const Unit& unit) {
  std::vector<KernelInterface> interfaces;
  for (const Function* kernel : unit.kernels()) {
    const clang::FunctionDecl& declaration = *kernel->declaration;
    KernelInterface& interface = interfaces.emplace_back();
    interface.name = declaration.getNameAsString();
    interface.line = line_of(declaration.getLocation(), unit);
    for (const clang::ParmVarDecl* parameter : declaration.parameters()) {
      const clang::QualType type = parameter->getType();
      interface.parameters.push_back(
          {parameter->getNameAsString(), unit.name_of(type), kind_of(type), unit.size_of(type)});
    }
    interface.required_work_group_size = required_work_group(*kernel).sizes;
    interface.local_bytes = memory_of(*kernel, clang::LangAS::opencl_local, unit).bytes;
  }
  return interfaces;
}

}  // namespace clport
