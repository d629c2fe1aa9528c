// How far loads and stores can move, how wide they can be, and how many the machine code has.
#include "codegen.h"
#include "convert.h"
#include "facts/tags.h"
#include "irlens-llvm/src/coalescing.rs.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace irlens {
namespace {

constexpr unsigned MAX_WIDTH = 32;
/// A GPU's wider accesses are for addresses that all lanes share.
constexpr unsigned MAX_LANE_WIDTH = 16;

/// Whether nothing may move across `other`, whatever its address.
bool isBarrier(const Instruction &other) {
  auto *call = dyn_cast<CallBase>(&other);
  return other.isAtomic() || other.isVolatile() || other.isTerminator() ||
         (call && call->isConvergent()) || !isGuaranteedToTransferExecutionToSuccessor(&other);
}

class Inspector {
public:
  explicit Inspector(Function &function)
      : layout(function.getDataLayout()), libraryInfo(function.getParent()->getTargetTriple()),
        library(libraryInfo, &function), assumptions(function), dominators(function),
        basic(layout, function, library, assumptions, &dominators),
        typeBased(function.hasFnAttribute(Attribute::SanitizeType)), aliases(library) {
    aliases.addAAResult(basic);
    aliases.addAAResult(scoped);
    aliases.addAAResult(typeBased);
  }

  AccessLimits limits(Instruction &access, unsigned farthest) {
    bool isLoad = isa<LoadInst>(access);
    auto next = [&](Instruction *from) {
      return isLoad ? from->getPrevNode() : from->getNextNode();
    };
    MemoryLocation place = MemoryLocation::get(&access);
    unsigned limit = lineOf(access);
    std::optional<unsigned> alias;
    for (Instruction *other = next(&access);
         other && (isLoad ? limit > farthest : limit < farthest) && !isBarrier(*other);
         other = next(other)) {
      ModRefInfo effect = aliases.getModRefInfo(other, place);
      if (isLoad ? isModSet(effect) : isModOrRefSet(effect)) {
        if (mayOnlyAlias(*other, place))
          alias = lineOf(*other);
        break;
      }
      limit = lineOf(*other) ? lineOf(*other) : limit;
    }
    Value *pointer = getLoadStorePointerOperand(&access);
    Align alignment = getKnownAlignment(pointer, layout, &access, &assumptions, &dominators);
    AccessLimits result{};
    result.line = lineOf(access);
    result.limit = limit;
    result.has_alias = alias.has_value();
    result.alias = alias.value_or(0);
    result.alignment = alignment.value();
    result.readable = isLoad ? readable(pointer, access) : 0;
    return result;
  }

private:
  bool mayOnlyAlias(const Instruction &other, const MemoryLocation &place) {
    auto own = MemoryLocation::getOrNone(&other);
    return !own || aliases.alias(*own, place) == AliasResult::MayAlias;
  }

  unsigned readable(const Value *pointer, const Instruction &access) {
    unsigned proven = 0, bits = layout.getIndexTypeSizeInBits(pointer->getType());
    for (unsigned step = MAX_WIDTH; step > 0 && proven < MAX_WIDTH; step /= 2)
      if (isDereferenceableAndAlignedPointer(pointer, Align(1), APInt(bits, proven + step), layout,
                                             &access, &assumptions, &dominators, &library))
        proven += step;
    return proven;
  }

  const DataLayout &layout;
  TargetLibraryInfoImpl libraryInfo;
  TargetLibraryInfo library;
  AssumptionCache assumptions;
  DominatorTree dominators;
  BasicAAResult basic;
  ScopedNoAliasAAResult scoped;
  TypeBasedAAResult typeBased;
  AAResults aliases;
};

rust::Vec<FastWidth> widths(const TargetTransformInfo &costs, const Module &module,
                            unsigned space) {
  LLVMContext &context = module.getContext();
  // Given no CPU, LLVM tunes x86-64 for a Pentium, where unaligned vectors were slow.
  bool isAlwaysFast = module.getTargetTriple().isX86_64();
  using Costs = TargetTransformInfo;
  uint64_t bits = std::max(costs.getRegisterBitWidth(Costs::RGK_Scalar).getFixedValue(),
                           costs.getRegisterBitWidth(Costs::RGK_FixedWidthVector).getFixedValue());
  if (costs.hasBranchDivergence())
    bits = std::min(costs.getLoadStoreVecRegBitWidth(space), MAX_LANE_WIDTH * 8);
  rust::Vec<FastWidth> result;
  for (unsigned width = 2; width <= MAX_WIDTH && width * 8 <= bits; width *= 2) {
    auto isFast = [&](unsigned alignment) {
      unsigned speed = 0;
      return costs.allowsMisalignedMemoryAccesses(context, width * 8, space, Align(alignment),
                                                  &speed) &&
             speed > 0;
    };
    unsigned alignment = 1;
    while (alignment < width && !isAlwaysFast && !isFast(alignment))
      alignment *= 2;
    FastWidth fast{};
    fast.bytes = width;
    fast.alignment = alignment;
    result.push_back(fast);
  }
  return result;
}

TrialCost cost(const MachineFunction &function) {
  TrialCost result{};
  result.function = toRust(function.getName());
  for (const MachineBasicBlock &block : function)
    for (const MachineInstr &instruction : block.instrs()) {
      auto accesses = instruction.memoperands();
      if (instruction.isMetaInstruction() || instruction.isBundle() ||
          instruction.isReturn(MachineInstr::IgnoreBundle) ||
          instruction.getFlags() & (MachineInstr::FrameSetup | MachineInstr::FrameDestroy) ||
          any_of(accesses, [](auto *access) { return access->isVolatile(); }))
        continue;
      bool isCall = instruction.isCall(MachineInstr::IgnoreBundle);
      result.loads += !isCall && instruction.mayLoad(MachineInstr::IgnoreBundle);
      result.stores += !isCall && instruction.mayStore(MachineInstr::IgnoreBundle);
      result.instructions += 1;
    }
  return result;
}

} // namespace

Inspection inspect_accesses(Function &function, TargetMachine &machine,
                            rust::Slice<const Goal> goals) {
  DenseMap<unsigned, unsigned> farthest;
  for (const Goal &goal : goals)
    farthest[goal.line] = goal.farthest;
  Inspector inspector(function);
  auto costs = machine.getTargetTransformInfo(function);
  Inspection inspection;
  inspection.data_layout = toRust(function.getParent()->getDataLayoutStr());
  DenseSet<unsigned> spaces;
  for (Instruction &access : instructions(function)) {
    auto goal = farthest.find(lineOf(access));
    if (goal == farthest.end() || !isa<LoadInst, StoreInst>(access))
      continue;
    inspection.accesses.push_back(inspector.limits(access, goal->second));
    unsigned space = getLoadStoreAddressSpace(&access);
    if (spaces.insert(space).second)
      inspection.spaces.push_back(SpaceWidths{space, widths(costs, *function.getParent(), space)});
  }
  return inspection;
}

rust::Vec<TrialCost> measure_trials(Module &module, TargetMachine &machine) {
  rust::Vec<TrialCost> costs;
  compile(module, machine, Stage::Finished,
          [&](MachineFunction &function) { costs.push_back(cost(function)); });
  return costs;
}

} // namespace irlens
