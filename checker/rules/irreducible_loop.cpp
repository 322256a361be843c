#include <clang/Analysis/CFG.h>

#include "checker/rules/kit.hpp"

namespace clport::rules {
namespace {

using Block = const clang::CFGBlock*;

// The blocks that `start` leads to without passing `barrier`.
llvm::DenseSet<Block> blocks_after(Block start, Block barrier) {
  llvm::DenseSet<Block> reached;
  for (std::vector<Block> pending{start}; !pending.empty();) {
    const Block block = pending.back();
    pending.pop_back();
    if (block == nullptr || block == barrier || !reached.insert(block).second) continue;
    pending.insert(pending.end(), block->succ_begin(), block->succ_end());
  }
  return reached;
}

// In a reducible graph, every edge that closes a cycle leads to a block that dominates its source.
class EntrySearch {
 public:
  explicit EntrySearch(const clang::CFG& graph) : entry_(&graph.getEntry()) { visit(entry_); }

  bool is_irreducible() const { return is_irreducible_; }

 private:
  void visit(Block block) {
    if (block == nullptr || !visited_.insert(block).second) return;
    open_.insert(block);
    for (const Block next : block->succs()) {
      if (next != nullptr && open_.contains(next) && blocks_after(entry_, next).contains(block))
        is_irreducible_ = true;
      visit(next);
    }
    open_.erase(block);
  }

  Block entry_;
  llvm::DenseSet<Block> visited_;
  llvm::DenseSet<Block> open_;
  bool is_irreducible_ = false;
};

bool is_case_in_inner_loop(const clang::Stmt* statement, const Unit& unit) {
  while (statement != nullptr && !isa<clang::SwitchStmt>(statement) && !is_loop(statement))
    statement = unit.parent_of(statement);
  return statement != nullptr && is_loop(statement);
}

// The forward jump from outside a cycle to inside it is what an author must remove.
const clang::Stmt* entering_jump(const clang::CFG& graph, const Unit& unit) {
  const clang::Stmt* first = nullptr;
  for (const Block block : graph) {
    const auto* jump = llvm::dyn_cast_or_null<clang::GotoStmt>(block->getTerminatorStmt());
    if (jump == nullptr || block->succ_empty() ||
        !unit.precedes(jump->getBeginLoc(), jump->getLabel()->getLocation()))
      continue;
    const Block label = *block->succ_begin();
    const bool enters_cycle =
        label != nullptr && std::any_of(label->succ_begin(), label->succ_end(), [&](Block next) {
          return blocks_after(next, block).contains(label);
        });
    if (enters_cycle &&
        (first == nullptr || unit.precedes(jump->getBeginLoc(), first->getBeginLoc())))
      first = jump;
  }
  return first;
}

void check_irreducible_loop(const Unit& unit, Reporter& report) {
  llvm::DenseSet<const clang::Stmt*> jumps;
  for (const auto* jump : unit.all<clang::GotoStmt>()) jumps.insert(jump);
  for (const auto* label : unit.all<clang::SwitchCase>()) {
    if (is_case_in_inner_loop(label, unit)) jumps.insert(label);
  }
  if (jumps.empty()) return;
  for (const Function& function : unit.functions()) {
    const auto jump = std::ranges::find_if(function.statements, [&](const clang::Stmt* statement) {
      return jumps.contains(statement);
    });
    if (jump == function.statements.end() || function.declaration->isInvalidDecl()) continue;
    const auto graph =
        clang::CFG::buildCFG(function.declaration, function.declaration->getBody(), &unit.ast, {});
    if (graph == nullptr || !EntrySearch(*graph).is_irreducible()) continue;
    const clang::Stmt* entering = entering_jump(*graph, unit);
    report
        .at((entering != nullptr ? entering : *jump)->getBeginLoc(),
            "this jump gives a loop a second entry")
        .hint("enter the loop at its top, with a flag that skips the first part");
  }
}

}  // namespace

extern const Rule kIrreducibleLoop{
    .name = "irreducible-loop",
    .stance = Stance::kWarning,
    .summary = "A loop can be entered in two places.",
    .rationale =
        "A goto or a case label that leads into the middle of a loop makes the control flow "
        "irreducible. Whether that works is implementation-defined, and AMD's older compiler "
        "refuses it.",
    .source = "OpenCL C 1.2, 6.9; https://github.com/openwall/john/issues/1496",
    .example = {.target = "amd-legacy",
                .bad = R"cl(
__kernel void k(__global int *a, int n) {
  if (a[0]) goto second;
  first: a[1] += 1;
  second: a[2] += 1;
  if (--n > 0) goto first;
}
)cl",
                .good = R"cl(
__kernel void k(__global int *a, int n) {
  again: a[1] += 1;
  if (--n > 0) goto again;
}
)cl"},
    .check = check_irreducible_loop};

}  // namespace clport::rules
