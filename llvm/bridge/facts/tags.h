// Finds a slice's values by the lines of their tags, and back. See `analysis/analyses/src/slice`.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>

namespace irlens {

/// The one function of a slice that has tags.
llvm::Function &taggedFunction(llvm::Module &module);

/// The line of an instruction's tag, or 0.
unsigned lineOf(const llvm::Instruction &instruction);

class Tags {
public:
  /// Takes the probes out of `function`.
  explicit Tags(llvm::Function &function);

  /// Where the source's instruction starts. LLVM may have made several of it.
  llvm::Instruction *place(unsigned line) const { return places.lookup(line); }
  /// The result of the source's instruction.
  llvm::Value *result(unsigned line) const { return results.lookup(line); }
  /// The value as a `TaggedValue`, or null if the source does not have it.
  llvm::json::Value identify(const llvm::Value &value) const;

  /// From now on passes delete and copy instructions, so that only the tags themselves hold.
  void loosen() { isLoose = true; }

private:
  llvm::Function &function;
  llvm::DenseMap<unsigned, llvm::Instruction *> places;
  llvm::DenseMap<unsigned, llvm::Value *> results;
  bool isLoose = false;
};

} // namespace irlens
