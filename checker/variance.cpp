#include "checker/variance.hpp"

namespace clport {

Variance::Variance(const Function& function, const Unit& unit)
    : unit_(unit), group_(required_work_group(function)) {
  for (const clang::CallExpr* call : function.calls) {
    if (unit.builtin_name(call) != "get_local_id") continue;
    local_axes_.push_back(unit.constant_value(call->getArg(0)).value_or(0));
  }
  visit(function.declaration->getBody());
}

bool Variance::visit(const clang::Stmt* statement) {
  if (statement == nullptr || !evaluate(*statement)) return false;
  varying_.insert(statement);
  return true;
}

bool Variance::evaluate(const clang::Stmt& statement) {
  if (llvm::isa<clang::UnaryExprOrTypeTraitExpr>(statement)) return false;
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&statement)) {
    return variables_.contains(variable_in(name));
  }
  if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      if (variable != nullptr) assign(variable, visit(variable->getInit()));
    }
    return false;
  }
  bool any = false;
  for (const clang::Stmt* child : statement.children()) any = visit(child) || any;

  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&statement)) {
    if (binary->getOpcode() == clang::BO_Assign) any = varies(binary->getRHS());
    if (binary->isAssignmentOp()) assign(variable_in(binary->getLHS()), any);
    // An id divided by the group's size is the group's number.
    const std::string_view divisor = unit_.builtin_name(binary->getRHS()->IgnoreParenCasts());
    return any && (binary->getOpcode() != clang::BO_Div || divisor != "get_local_size");
  }
  const std::string_view builtin = unit_.builtin_name(&statement);
  if (builtin.empty()) return any;
  return !builtin.starts_with("work_group_") &&
         (any || is_varying_builtin(llvm::cast<clang::CallExpr>(statement), builtin));
}

bool Variance::is_varying_builtin(const clang::CallExpr& call, std::string_view name) const {
  if (name != "get_global_id" && name != "get_local_id") {
    return name.ends_with("_linear_id") || name == "get_sub_group_id" ||
           name == "get_sub_group_local_id";
  }
  const auto axis = unit_.constant_value(call.getArg(0));
  if (!axis || *axis < 0 || *axis > 2) return true;
  if (!group_.sizes.empty()) return group_.sizes[*axis] > 1;
  // A kernel that asks for local ids, but never along this axis, has groups one item wide there.
  return *axis == 0 || local_axes_.empty() || contains(local_axes_, *axis);
}

// Variables in local memory hold one value for the whole group.
void Variance::assign(const clang::VarDecl* variable, bool varies) {
  if (variable == nullptr || lives_in(*variable, clang::LangAS::opencl_local)) return;
  if (varies) {
    variables_.insert(variable);
  } else {
    variables_.erase(variable);
  }
}

}  // namespace clport
