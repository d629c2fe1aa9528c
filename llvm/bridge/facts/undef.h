// Which values may be `undef`, and what is known in spite of that.
//
// Each use of `undef` may see another value. LLVM's analyses often take all the uses of a value to
// see the same one, as SCEV does when it folds `(x + 1) - x` to 1.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/KnownBits.h>

namespace irlens {

/// LLVM's known bits. Bits that are known both ways belong to poison or to dead code, and tell
/// nothing.
llvm::KnownBits knownBits(const llvm::Value &value, const llvm::SimplifyQuery &query,
                          unsigned depth = 0);

class UndefValues {
public:
  explicit UndefValues(const llvm::Function &function);

  /// Whether `value` is computed from the constant `undef`, or from two uses of a value that may be
  /// `undef`. If not, every analysis is right about it.
  bool reusesUndef(const llvm::Value &value) const;

  /// The bits of an integer that are known whatever each use of `undef` sees.
  llvm::KnownBits certainBits(const llvm::Value &value, const llvm::SimplifyQuery &query,
                              unsigned depth = 0) const;

private:
  bool mayBeUndef(const llvm::Value &value) const;
  llvm::KnownBits bitsFromOperands(const llvm::Instruction &instruction,
                                   const llvm::SimplifyQuery &query, unsigned depth) const;

  /// The arguments and instructions that may be `undef`.
  llvm::DenseSet<const llvm::Value *> values;
};

} // namespace irlens
