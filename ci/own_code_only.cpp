// A plug-in for clang-tidy 16, which otherwise matches every check against all of the libraries'
// headers, only to drop what it finds there. That is most of its time.

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

class ScopeSetter : public clang::ASTConsumer {
 public:
  void HandleTranslationUnit(clang::ASTContext& ast) override {
    std::vector<clang::Decl*> own;
    for (clang::Decl* declaration : ast.getTranslationUnitDecl()->decls()) {
      if (!ast.getSourceManager().isInSystemHeader(declaration->getLocation()))
        own.push_back(declaration);
    }
    ast.setTraversalScope(own);
  }
};

class OwnCodeOnly : public clang::PluginASTAction {
 public:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<ScopeSetter>();
  }
  bool ParseArgs(const clang::CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& /*arguments*/) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<OwnCodeOnly> kRegistration("own-code-only", "");

}  // namespace
