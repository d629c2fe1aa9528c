// The accesses that a loop takes out of their object, by SCEV's recurrences and exit counts.
#include "facts/analyses.h"
#include "irlens-llvm/src/overruns.rs.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace irlens {
namespace {

/// Where the object's size depends on values, they are given these in turn. An overrun by the same
/// amount for both holds for any, as does one by the same factor.
constexpr int64_t SAMPLES[] = {48, 96};
/// Numbers beyond this many bits are left alone, so that sums and products stay exact.
constexpr unsigned MOST_BITS = 31;

/// The factors of an object's size, or none if that is not known.
SmallVector<const SCEV *, 2> sizeFactors(Value &object, ScalarEvolution &evolution) {
  auto bytes = [&](Type *type) -> const SCEV * {
    return evolution.getSizeOfExpr(Type::getInt64Ty(type->getContext()), type);
  };
  if (auto *slot = dyn_cast<AllocaInst>(&object))
    return {bytes(slot->getAllocatedType()), evolution.getSCEV(slot->getArraySize())};
  if (auto *global = dyn_cast<GlobalVariable>(&object);
      global && global->hasDefinitiveInitializer())
    return {bytes(global->getValueType())};
  auto *call = dyn_cast<CallBase>(&object);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !callee->isDeclaration() ||
      !is_contained({"malloc", "calloc", "realloc", "_Znam", "_Znaj"}, callee->getName()))
    return {};
  SmallVector<const SCEV *, 2> factors;
  for (Value *argument : call->args())
    if (argument->getType()->isIntegerTy())
      factors.push_back(evolution.getSCEV(argument));
  return factors;
}

/// Follows one access to the first or the last trip that makes it, for given values of what the
/// size depends on.
class Evaluation {
public:
  Evaluation(Analyses &analyses, Instruction &access, ArrayRef<const SCEV *> factors,
             int64_t sample, bool isFirst)
      : evolution(analyses.evolution()), dominators(analyses.get<DominatorTreeAnalysis>()),
        loops(analyses.loops()), access(access), factors(factors), isFirst(isFirst) {
    for (const SCEV *factor : factors)
      SCEVExprContains(factor, [&](const SCEV *part) {
        if (auto *unknown = dyn_cast<SCEVUnknown>(part); unknown && part->getType()->isIntegerTy())
          samples[unknown->getValue()] = evolution.getConstant(part->getType(), sample);
        return false;
      });
  }

  std::optional<Overrun> run(const SCEV *offset, int64_t accessSize) {
    std::optional<int64_t> size = 1, at = onTrips(offset);
    for (const SCEV *factor : factors) {
      std::optional<int64_t> value = number(factor);
      size = size && value ? std::optional(*size * *value) : std::nullopt;
    }
    if (!size || !at || *size <= 0 || !exit || (*at >= 0 && *at + accessSize <= *size))
      return {};
    auto *branch = dyn_cast<BranchInst>(exit->getTerminator());
    auto *test =
        branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
    Overrun overrun{};
    overrun.access = lineOf(access);
    overrun.test = lineOf(isFirst ? access : test ? *test : *exit->getTerminator());
    overrun.excess = *at < 0 ? *at : *at + accessSize - *size;
    overrun.access_size = accessSize;
    overrun.is_constant = samples.empty();
    overrun.size = *size;
    overrun.trips = trips;
    overrun.is_first = isFirst;
    overrun.may_stop = mayStop;
    return overrun;
  }

private:
  std::optional<int64_t> number(const SCEV *expression) {
    if (isa<SCEVCouldNotCompute>(expression))
      return {};
    auto *constant =
        dyn_cast<SCEVConstant>(SCEVParameterRewriter::rewrite(expression, evolution, samples));
    if (!constant || constant->getAPInt().getSignificantBits() > MOST_BITS)
      return {};
    return constant->getAPInt().getSExtValue();
  }

  /// The value of an offset when each loop that steps it is on that trip.
  std::optional<int64_t> onTrips(const SCEV *offset) {
    LoopToScevMapT lasts;
    BasicBlock *inner = access.getParent();
    for (Loop *loop = loops.getLoopFor(inner); loop; loop = loop->getParentLoop()) {
      bool steps = SCEVExprContains(offset, [&](const SCEV *part) {
        auto *recurrence = dyn_cast<SCEVAddRecExpr>(part);
        return recurrence && recurrence->getLoop() == loop;
      });
      if (!steps && lasts.empty())
        return {};
      if (!steps)
        break;
      std::optional<int64_t> last = lastTrip(*loop, *inner);
      if (!last)
        return {};
      lasts[loop] = evolution.getConstant(APInt(64, isFirst ? 0 : *last));
      mayStop |= any_of(loop->blocks(), [](BasicBlock *block) {
        return any_of(*block,
                      [](Instruction &it) { return isa<CallBase>(it) && !it.willReturn(); });
      });
      inner = loop->getHeader();
    }
    return number(SCEVLoopAddRecRewriter::rewrite(offset, lasts, evolution));
  }

  /// The last trip, from 0, that runs `block`. Every trip must run it, and every exit have a count.
  std::optional<int64_t> lastTrip(Loop &loop, BasicBlock &block) {
    SmallVector<BasicBlock *> exits;
    loop.getExitingBlocks(exits);
    if (!loop.getLoopLatch() || !dominators.dominates(&block, loop.getLoopLatch()))
      return {};
    std::optional<int64_t> last;
    BasicBlock *earliest = nullptr;
    for (BasicBlock *exiting : exits) {
      std::optional<int64_t> count = number(evolution.getExitCount(&loop, exiting));
      if (!count)
        return {};
      int64_t trip = *count - !dominators.dominates(&block, exiting);
      if (!last || trip < *last)
        std::tie(last, earliest) = std::pair(trip, exiting);
    }
    if (!last || *last < 0)
      return {};
    if (!exit)
      std::tie(exit, trips) = std::pair(earliest, *last + 1);
    return last;
  }

  ScalarEvolution &evolution;
  DominatorTree &dominators;
  LoopInfo &loops;
  Instruction &access;
  ArrayRef<const SCEV *> factors;
  bool isFirst;
  /// Whether a call in the loops may not return.
  bool mayStop = false;
  ValueToSCEVMapTy samples;
  /// The exit that ends the innermost loop, and the trips of it that make the access.
  BasicBlock *exit = nullptr;
  int64_t trips = 0;
};

/// How many times its size the object would have to be, if that is a whole number. Otherwise 0.
uint64_t factorOf(const Overrun &overrun) {
  return overrun.excess > 0 && overrun.excess % overrun.size == 0
             ? overrun.excess / overrun.size + 1
             : 0;
}

std::optional<Overrun> overrunOf(Analyses &analyses, Instruction &access, bool isFirst) {
  ScalarEvolution &evolution = analyses.evolution();
  const SCEV *address = evolution.getSCEV(getLoadStorePointerOperand(&access));
  auto *base = dyn_cast<SCEVUnknown>(evolution.getPointerBase(address));
  TypeSize size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  if (!base || size.isScalable() || !isUInt<MOST_BITS>(size))
    return {};
  SmallVector<const SCEV *, 2> factors = sizeFactors(*base->getValue(), evolution);
  if (factors.empty() || factors.size() > 2)
    return {};
  auto with = [&](int64_t sample) {
    return Evaluation(analyses, access, factors, sample, isFirst)
        .run(evolution.removePointerBase(address), size);
  };
  std::optional<Overrun> first = with(SAMPLES[0]), second = first ? with(SAMPLES[1]) : first;
  if (!first || !second)
    return {};
  if (first->excess != second->excess) {
    first->factor = factorOf(*first);
    if (!first->factor || first->factor != factorOf(*second))
      return {};
  }
  if (auto *maker = dyn_cast<Instruction>(base->getValue()))
    first->object = lineOf(*maker);
  return first;
}

} // namespace

rust::Vec<Overrun> find_overruns(Module &module) {
  Analyses analyses(module, nullptr);
  analyses.promote(/*rotates=*/false);
  rust::Vec<Overrun> overruns;
  for (Instruction &access : instructions(analyses.function))
    if (isa<LoadInst, StoreInst>(access) && analyses.loops().getLoopFor(access.getParent()))
      for (bool isFirst : {false, true})
        if (std::optional<Overrun> overrun = overrunOf(analyses, access, isFirst)) {
          overruns.push_back(*overrun);
          break;
        }
  return overruns;
}

} // namespace irlens
