// The parts of a response, as the JSON form of the types in `analysis/protocol/src/facts.rs`.
#pragma once

#include "analyses.h"

namespace irlens {

/// LLVM's arithmetic is quadratic in an integer's width.
inline bool isTooWide(const llvm::Type &type) { return type.getScalarSizeInBits() > 1 << 14; }

/// An `Expression`, cut to a bounded size. Null if SCEV could not compute it.
llvm::json::Value expression(Analyses &analyses, const llvm::SCEV *scev);

/// An `Expression` that is only this value.
llvm::json::Value leaf(Analyses &analyses, const llvm::Value &value);

/// The `Evolution` of each wanted value that has one.
llvm::DenseMap<const llvm::Value *, llvm::json::Object>
evolutions(Analyses &analyses, const llvm::DenseSet<const llvm::Value *> &wanted);

/// Where a value is looked at. For a `phi`'s operand, `place` ends the block that it comes from.
struct Viewpoint {
  llvm::Instruction &place;
  llvm::BasicBlock *successor = nullptr;
};

/// A `ValueResponse` that states nothing. It has every key that is not optional.
llvm::json::Object noFacts();

/// A `ValueResponse`, without its evolution and flags.
llvm::json::Object valueFacts(Analyses &analyses, llvm::Value &value, Viewpoint viewpoint);

/// The flags that `instruction` could have, whether or not it has them.
llvm::json::Array provableFlags(Analyses &analyses, llvm::Instruction &instruction);

bool operandsShareNoBits(Analyses &analyses, llvm::Instruction &instruction);

/// A `LoopCount`.
llvm::json::Object tripCount(Analyses &analyses, const llvm::Loop &loop);

/// Each `UncountableExit`, which keeps SCEV from an exact count.
llvm::json::Array uncountableExits(Analyses &analyses, const llvm::Loop &loop);

/// Whether an exit of `loop` tests a stack slot.
bool testsStackSlot(Analyses &analyses, const llvm::Loop &loop);

} // namespace irlens
