// How often a loop runs, or what keeps SCEV from telling.
#include "facts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace irlens {
namespace {

constexpr size_t MAX_UNCOUNTABLE_EXITS = 4;
constexpr size_t MAX_TESTS = 16;

/// One more than a constant count of backedges, which may not fit its type.
std::string constantTrips(const SCEVConstant &backedges) {
  const APInt &count = backedges.getAPInt();
  return toString(count.zext(count.getBitWidth() + 1) + 1, 10, /*Signed=*/false);
}

json::Value trips(Analyses &analyses, ScalarEvolution &evolution, const SCEV *backedges) {
  if (isa<SCEVCouldNotCompute>(backedges))
    return nullptr;
  if (auto *constant = dyn_cast<SCEVConstant>(backedges))
    return json::Object{{"Text", constantTrips(*constant)}};
  return expression(analyses,
                    evolution.getAddExpr(backedges, evolution.getOne(backedges->getType())));
}

/// A bound on the trips, in a type that holds the count: a bound that wrapped to 0 would be no
/// bound.
json::Value maxTrips(Analyses &analyses, const SCEV *backedges, const Loop &loop) {
  if (isa<SCEVCouldNotCompute, SCEVConstant>(backedges))
    return nullptr;
  ScalarEvolution &evolution = analyses.evolution();
  if (evolution.getUnsignedRangeMax(evolution.applyLoopGuards(backedges, &loop)).isAllOnes())
    backedges = evolution.getZeroExtendExpr(
        backedges,
        IntegerType::get(evolution.getContext(), backedges->getType()->getIntegerBitWidth() + 1));
  return trips(analyses, evolution, backedges);
}

/// An `Assumption`.
json::Value assumption(Analyses &analyses, const SCEVPredicate &predicate) {
  if (auto *wrap = dyn_cast<SCEVWrapPredicate>(&predicate)) {
    bool isSigned = wrap->getFlags() & SCEVWrapPredicate::IncrementNSSW;
    return json::Object{
        {isSigned ? "NoSignedWrap" : "NoWrap", expression(analyses, wrap->getExpr())}};
  }
  auto &comparison = cast<SCEVComparePredicate>(predicate);
  return json::Object{
      {"Comparison",
       json::Object{{"left", expression(analyses, comparison.getLHS())},
                    {"predicate", CmpInst::getPredicateName(comparison.getPredicate())},
                    {"right", expression(analyses, comparison.getRHS())}}}};
}

/// An `AssumedCount`, by the tests that the vectorizer would add, or else by `mustprogress`.
json::Value assumedCount(Analyses &analyses, const Loop &loop) {
  auto count = [&](bool assumesProgress) -> json::Value {
    // What SCEV infers under an assumption would stay in its caches.
    ScalarEvolution evolution(analyses.function, analyses.get<TargetLibraryAnalysis>(),
                              analyses.get<AssumptionAnalysis>(),
                              analyses.get<DominatorTreeAnalysis>(), analyses.loops());
    SmallVector<const SCEVPredicate *> predicates;
    const SCEV *backedges = evolution.getPredicatedBackedgeTakenCount(&loop, predicates);
    json::Array assumptions;
    if (assumesProgress)
      assumptions.push_back("MustProgress");
    for (const SCEVPredicate *predicate : predicates)
      assumptions.push_back(assumption(analyses, *predicate));
    if (isa<SCEVCouldNotCompute>(backedges) || assumptions.empty())
      return nullptr;
    return json::Object{{"trips", trips(analyses, evolution, backedges)},
                        {"assumptions", std::move(assumptions)}};
  };
  json::Value result = count(false);
  if (result.getAsNull() && !isMustProgress(&loop)) {
    analyses.function.setMustProgress();
    result = count(true);
    analyses.function.removeFnAttr(Attribute::MustProgress);
  }
  return result;
}

/// The comparisons and other values that `and`, `or` and `not` join into an exit's condition.
SmallVector<Value *> tests(const BasicBlock &exit) {
  using namespace PatternMatch;
  const Instruction *terminator = exit.getTerminator();
  if (!isa<BranchInst, SwitchInst>(terminator))
    return {};
  SmallVector<Value *> found, pending{terminator->getOperand(0)};
  for (size_t next = 0; next < pending.size() && next < MAX_TESTS; ++next) {
    Value *left, *right;
    if (match(pending[next], m_LogicalOp(m_Value(left), m_Value(right))))
      pending.append({left, right});
    else if (match(pending[next], m_Not(m_Value(left))))
      pending.push_back(left);
    else
      found.push_back(pending[next]);
  }
  return found;
}

/// The values in `test` that change within the loop, in a way that SCEV has no formula for.
SmallVector<Instruction *> unknowns(Analyses &analyses, Value &test, const Loop &loop) {
  struct Visitor {
    const Loop &loop;
    SmallVector<Instruction *> found;

    void add(Value *value) {
      if (!loop.isLoopInvariant(value))
        found.push_back(cast<Instruction>(value));
    }
    bool follow(const SCEV *scev) {
      if (auto *unknown = dyn_cast<SCEVUnknown>(scev))
        add(unknown->getValue());
      return true;
    }
    bool isDone() const { return found.size() >= MAX_TESTS; }
  } visitor{loop, {}};

  SmallVector<Value *> operands{&test};
  if (auto *comparison = dyn_cast<CmpInst>(&test))
    operands = {comparison->getOperand(0), comparison->getOperand(1)};
  for (Value *operand : operands)
    if (operand->getType()->isIntOrPtrTy())
      visitAll(analyses.evolution().getSCEV(operand), visitor);
    else
      visitor.add(operand);
  return visitor.found;
}

AllocaInst *stackSlot(Instruction &instruction) {
  auto *load = dyn_cast<LoadInst>(&instruction);
  if (!load || load->isVolatile())
    return nullptr;
  auto *slot = dyn_cast<AllocaInst>(load->getPointerOperand()->stripInBoundsConstantOffsets());
  // `sroa` also splits aggregates, which `isAllocaPromotable` knows nothing of.
  return slot && (isAllocaPromotable(slot) || slot->getAllocatedType()->isAggregateType())
             ? slot
             : nullptr;
}

/// Address arithmetic that nothing has hoisted yet is still the same on each trip.
bool hasFixedAddress(Analyses &analyses, LoadInst &load, const Loop &loop) {
  ScalarEvolution &evolution = analyses.evolution();
  return evolution.isLoopInvariant(evolution.getSCEV(load.getPointerOperand()), &loop);
}

json::Value writer(Analyses &analyses, LoadInst &load, const Loop &loop) {
  BatchAAResults aliasing(analyses.get<AAManager>());
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (instruction.mayWriteToMemory() &&
          isModSet(aliasing.getModRefInfo(&instruction, MemoryLocation::get(&load))))
        return lineOf(instruction);
  return nullptr;
}

json::Value cause(Analyses &analyses, Instruction &unknown, const Loop &loop) {
  auto with = [&](StringRef name, json::Object fields = {}) {
    fields["value"] = leaf(analyses, unknown);
    return json::Object{{name, std::move(fields)}};
  };
  auto *load = dyn_cast<LoadInst>(&unknown);
  if (AllocaInst *slot = stackSlot(unknown))
    return json::Object{{"StackSlot", json::Object{{"slot", leaf(analyses, *slot)}}}};
  if (load && !load->isUnordered())
    return with("Volatile");
  if (load && hasFixedAddress(analyses, *load, loop))
    return with("Reloaded", json::Object{{"writer", writer(analyses, *load, loop)}});
  if (load)
    return with("Data");
  if (unknown.getType()->isFloatingPointTy())
    return with("Float");
  if (isa<PHINode>(unknown) && unknown.getParent() == loop.getHeader())
    return with("Irregular");
  return with("Opaque", json::Object{{"opcode", unknown.getOpcodeName()}});
}

/// Why a test that SCEV has formulas for still gives no count.
json::Value arithmeticCause(Analyses &analyses, Value &test, const Loop &loop) {
  auto *comparison = dyn_cast<ICmpInst>(&test);
  if (!comparison)
    return loop.isLoopInvariant(&test) ? "Invariant" : "Unsolved";
  ScalarEvolution &evolution = analyses.evolution();
  SmallVector<const SCEV *> varying;
  for (Value *operand : comparison->operands())
    if (!evolution.isLoopInvariant(evolution.getSCEV(operand), &loop))
      varying.push_back(evolution.getSCEV(operand));
  if (varying.size() != 1)
    return varying.empty() ? "Invariant" : "Unsolved";
  const SCEV *counter = varying.front();
  while (isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(counter))
    counter = counter->operands().front();
  auto *recurrence = dyn_cast<SCEVAddRecExpr>(counter);
  if (!recurrence || !recurrence->isAffine() || recurrence->getLoop() != &loop)
    return "Unsolved";
  bool hasFixedStep = isa<SCEVConstant>(recurrence->getOperand(1));
  bool canSkip = comparison->isEquality() && counter == varying.front();
  StringRef name = !hasFixedStep ? "UnknownStep" : canSkip ? "MayMiss" : "MayWrap";
  return json::Object{{name, expression(analyses, counter)}};
}

/// Adds what is wrong with one exit.
void examineExit(Analyses &analyses, BasicBlock &exit, const Loop &loop, json::Array &found) {
  auto add = [&](const Value *test, json::Value cause) {
    found.push_back(json::Object{{"exit", lineOf(*exit.getTerminator())},
                                 {"test", test ? leaf(analyses, *test) : nullptr},
                                 {"cause", std::move(cause)}});
  };
  if (!analyses.get<DominatorTreeAnalysis>().dominates(&exit, loop.getLoopLatch()))
    return add(nullptr, "Skipped");
  SmallVector<Value *> parts = tests(exit);
  if (parts.empty())
    return add(nullptr, "NoCondition");
  size_t before = found.size();
  for (Value *test : parts)
    for (Instruction *unknown : unknowns(analyses, *test, loop))
      if (found.size() < MAX_UNCOUNTABLE_EXITS)
        add(test, cause(analyses, *unknown, loop));
  Value *condition = exit.getTerminator()->getOperand(0);
  if (found.size() == before)
    add(condition, arithmeticCause(analyses, *condition, loop));
}

} // namespace

json::Array uncountableExits(Analyses &analyses, const Loop &loop) {
  SmallVector<BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  json::Array found;
  if (exits.empty() || !loop.getLoopLatch()) {
    found.push_back(json::Object{{"exit", 0}, {"cause", exits.empty() ? "NoExit" : "Latches"}});
    return found;
  }
  for (BasicBlock *exit : exits)
    if (found.size() < MAX_UNCOUNTABLE_EXITS &&
        isa<SCEVCouldNotCompute>(analyses.evolution().getExitCount(&loop, exit)))
      examineExit(analyses, *exit, loop, found);
  return found;
}

bool testsStackSlot(Analyses &analyses, const Loop &loop) {
  SmallVector<BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  auto isSlot = [](Value *value) {
    return isa<Instruction>(value) && stackSlot(*cast<Instruction>(value));
  };
  for (BasicBlock *exit : exits)
    for (Value *test : tests(*exit))
      if (any_of(unknowns(analyses, *test, loop), isSlot))
        return true;
  return false;
}

json::Object tripCount(Analyses &analyses, const Loop &loop) {
  ScalarEvolution &evolution = analyses.evolution();
  const SCEV *exact = evolution.getBackedgeTakenCount(&loop);
  const SCEV *symbolic = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
  json::Object count{{"backedges", expression(analyses, exact)},
                     {"tests_first", !loop.getLoopLatch() || !loop.isRotatedForm()},
                     {"can_overflow", false},
                     {"uncountable_exits", json::Array()}};
  count["exact"] = trips(analyses, evolution, exact);
  if (auto *max = dyn_cast<SCEVConstant>(evolution.getConstantMaxBackedgeTakenCount(&loop))) {
    count["max"] = constantTrips(*max);
    count["can_overflow"] = max->getAPInt().isAllOnes();
  }
  if (isa<SCEVCouldNotCompute>(exact)) {
    count["symbolic_max"] = maxTrips(analyses, symbolic, loop);
    count["uncountable_exits"] = uncountableExits(analyses, loop);
    count["assumed"] = assumedCount(analyses, loop);
  }
  return count;
}

} // namespace irlens
