#include "undef.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace irlens {
namespace {

/// A value that is computed from more than this many that may be `undef` is taken to reuse one.
constexpr size_t MAX_VISITED = 128;

/// Whether the result is `undef` only if an operand is.
bool dependsOnlyOnOperands(const Instruction &instruction) {
  if (auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return intrinsic->doesNotAccessMemory();
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, GetElementPtrInst, SelectInst,
             PHINode, ExtractElementInst, InsertElementInst, ShuffleVectorInst, ExtractValueInst,
             InsertValueInst>(instruction);
}

bool isUndefConstant(const Value *value) {
  return isa<Constant>(value) && !isGuaranteedNotToBeUndef(value);
}

} // namespace

KnownBits knownBits(const Value &value, const SimplifyQuery &query, unsigned depth) {
  KnownBits known = computeKnownBits(&value, query, depth);
  if (known.hasConflict())
    known.resetAll();
  return known;
}

// `isGuaranteedNotToBeUndef` gives up on any cycle, so it is asked only about the sources.
UndefValues::UndefValues(const Function &function) {
  SmallVector<const Value *> pending;
  auto add = [&](const Value &value) {
    if (values.insert(&value).second)
      pending.push_back(&value);
  };
  for (const Argument &argument : function.args())
    if (!isGuaranteedNotToBeUndef(&argument))
      add(argument);
  for (const Instruction &instruction : instructions(function))
    if (dependsOnlyOnOperands(instruction)
            ? any_of(instruction.operand_values(), isUndefConstant)
            : !instruction.getType()->isVoidTy() && !isGuaranteedNotToBeUndef(&instruction))
      add(instruction);
  while (!pending.empty())
    for (const User *user : pending.pop_back_val()->users())
      if (dependsOnlyOnOperands(*cast<Instruction>(user)))
        add(*user);
}

bool UndefValues::mayBeUndef(const Value &value) const {
  return values.contains(&value) || isUndefConstant(&value);
}

bool UndefValues::reusesUndef(const Value &value) const {
  SmallPtrSet<const Value *, 16> seen;
  SmallVector<const Value *> pending{&value};
  while (!pending.empty()) {
    const Value *next = pending.pop_back_val();
    if (!mayBeUndef(*next))
      continue;
    if (isa<Constant>(next) || !seen.insert(next).second || seen.size() > MAX_VISITED)
      return true;
    BinaryOperator *update;
    Value *start, *step;
    auto *phi = dyn_cast<PHINode>(next);
    // A counter uses its start once, and its step on every trip.
    if (phi && matchSimpleRecurrence(phi, update, start, step) && !mayBeUndef(*step))
      pending.push_back(start);
    else if (isa<Instruction>(next) && !isa<LoadInst>(next))
      append_range(pending, cast<Instruction>(next)->operand_values());
  }
  return false;
}

KnownBits UndefValues::certainBits(const Value &value, const SimplifyQuery &query,
                                   unsigned depth) const {
  auto *instruction = dyn_cast<Instruction>(&value);
  if (!instruction || !reusesUndef(value))
    return knownBits(value, query);
  KnownBits known(value.getType()->getScalarSizeInBits());
  if (depth < MaxAnalysisRecursionDepth)
    known = bitsFromOperands(*instruction, query, depth + 1);
  // To branch on a test that `undef` could decide either way is undefined behaviour.
  computeKnownBitsFromContext(&value, known, query);
  if (known.hasConflict())
    known.resetAll();
  return known;
}

/// Takes each operand by itself, where LLVM would also match idioms such as `x & (x - 1)`.
KnownBits UndefValues::bitsFromOperands(const Instruction &instruction, const SimplifyQuery &query,
                                        unsigned depth) const {
  unsigned width = instruction.getType()->getScalarSizeInBits();
  auto bits = [&](unsigned index) {
    return certainBits(*instruction.getOperand(index), query, depth);
  };
  switch (instruction.getOpcode()) {
  case Instruction::And:
    return bits(0) & bits(1);
  case Instruction::Or:
    return bits(0) | bits(1);
  case Instruction::Xor:
    return bits(0) ^ bits(1);
  case Instruction::Add:
    return KnownBits::add(bits(0), bits(1));
  case Instruction::Sub:
    return KnownBits::sub(bits(0), bits(1));
  case Instruction::Mul:
    return KnownBits::mul(bits(0), bits(1));
  case Instruction::UDiv:
    return KnownBits::udiv(bits(0), bits(1));
  case Instruction::URem:
    return KnownBits::urem(bits(0), bits(1));
  case Instruction::Shl:
    return KnownBits::shl(bits(0), bits(1));
  case Instruction::LShr:
    return KnownBits::lshr(bits(0), bits(1));
  case Instruction::AShr:
    return KnownBits::ashr(bits(0), bits(1));
  case Instruction::Trunc:
  case Instruction::ZExt:
    return bits(0).zextOrTrunc(width);
  case Instruction::SExt:
    return bits(0).sext(width);
  case Instruction::Select:
    return bits(1).intersectWith(bits(2));
  default:
    return KnownBits(width);
  }
}

} // namespace irlens
