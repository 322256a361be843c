#pragma once

#include "checker/resources.hpp"
#include "checker/unit.hpp"

namespace clport {

// Which values of one function differ between the work-items of a group. It follows assignments in
// the order of the text and takes what it cannot see for uniform, so it errs toward silence.
class Variance {
 public:
  Variance(const Function& function, const Unit& unit);

  bool varies(const clang::Expr* expression) const { return varying_.contains(expression); }

 private:
  bool visit(const clang::Stmt* statement);
  bool evaluate(const clang::Stmt& statement);
  bool is_varying_builtin(const clang::CallExpr& call, std::string_view name) const;
  void assign(const clang::VarDecl* variable, bool varies);

  const Unit& unit_;
  RequiredWorkGroup group_;
  std::vector<std::int64_t> local_axes_;
  llvm::DenseSet<const clang::VarDecl*> variables_;
  llvm::DenseSet<const clang::Stmt*> varying_;
};

}  // namespace clport
