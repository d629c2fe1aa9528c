#include "tags.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace irlens {

Function &taggedFunction(Module &module) {
  for (Function &function : module)
    if (function.getSubprogram())
      return function;
  report_fatal_error("the function's tags were lost", /*gen_crash_diag=*/false);
}

unsigned lineOf(const Instruction &instruction) {
  return instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0;
}

Tags::Tags(Function &function) : function(function) {
  SmallVector<Instruction *> probes;
  for (Instruction &instruction : instructions(function)) {
    unsigned line = lineOf(instruction);
    if (line == 0)
      continue;
    if (instruction.getDebugLoc().getCol() != 0) {
      probes.push_back(&instruction);
      continue;
    }
    places.try_emplace(line, &instruction);
    if (!instruction.getType()->isVoidTy())
      results[line] = &instruction;
  }
  for (Instruction *probe : reverse(probes)) {
    results[lineOf(*probe)] = probe->getOperand(0);
    places.try_emplace(lineOf(*probe), probe->getNextNode());
    probe->eraseFromParent();
  }
}

json::Value Tags::identify(const Value &value) const {
  if (auto *argument = dyn_cast<Argument>(&value))
    return json::Object{{"Argument", argument->getArgNo()}};
  auto *instruction = dyn_cast<Instruction>(&value);
  unsigned line = instruction ? lineOf(*instruction) : 0;
  // A new `phi` can inherit the tag of another instruction.
  if (line == 0 || (isLoose ? isa<PHINode>(value) : results.lookup(line) != &value))
    return nullptr;
  return json::Object{{"Result", line}};
}

} // namespace irlens
