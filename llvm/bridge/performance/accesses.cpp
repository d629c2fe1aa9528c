// How far loads and stores can move, how wide they can be, and how many the machine code has.
#include "bridge.h"
#include "facts/tags.h"
#include "pipeline.h"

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
#include <llvm/Support/JSON.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace irlens {
namespace {

constexpr unsigned WIDEST = 32;
/// A GPU's wider accesses are for addresses that all lanes share.
constexpr unsigned WIDEST_PER_LANE = 16;

struct Goal {
  uint32_t line, farthest;
};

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

  json::Value clearance(Instruction &access, unsigned farthest) {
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
        if (isOnlyPossible(*other, place))
          alias = lineOf(*other);
        break;
      }
      limit = lineOf(*other) ? lineOf(*other) : limit;
    }
    Value *pointer = getLoadStorePointerOperand(&access);
    Align alignment = getKnownAlignment(pointer, layout, &access, &assumptions, &dominators);
    return json::Object{{"limit", limit},
                        {"alias", alias},
                        {"alignment", alignment.value()},
                        {"readable", isLoad ? readable(pointer, access) : 0}};
  }

private:
  bool isOnlyPossible(const Instruction &other, const MemoryLocation &place) {
    auto own = MemoryLocation::getOrNone(&other);
    return !own || aliases.alias(*own, place) == AliasResult::MayAlias;
  }

  unsigned readable(const Value *pointer, const Instruction &access) {
    unsigned proven = 0, bits = layout.getIndexTypeSizeInBits(pointer->getType());
    for (unsigned step = WIDEST; step > 0 && proven < WIDEST; step /= 2)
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

json::Object widths(const TargetTransformInfo &costs, const Module &module, unsigned space) {
  LLVMContext &context = module.getContext();
  // Given no CPU, LLVM tunes x86-64 for a Pentium, where unaligned vectors were slow.
  bool isAlwaysFast = module.getTargetTriple().isX86_64();
  using Costs = TargetTransformInfo;
  uint64_t bits = std::max(costs.getRegisterBitWidth(Costs::RGK_Scalar).getFixedValue(),
                           costs.getRegisterBitWidth(Costs::RGK_FixedWidthVector).getFixedValue());
  if (costs.hasBranchDivergence())
    bits = std::min(costs.getLoadStoreVecRegBitWidth(space), WIDEST_PER_LANE * 8);
  json::Object needs;
  for (unsigned width = 2; width <= WIDEST && width * 8 <= bits; width *= 2) {
    auto isFast = [&](unsigned alignment) {
      unsigned speed = 0;
      return costs.allowsMisalignedMemoryAccesses(context, width * 8, space, Align(alignment),
                                                  &speed) &&
             speed > 0;
    };
    unsigned alignment = 1;
    while (alignment < width && !isAlwaysFast && !isFast(alignment))
      alignment *= 2;
    needs[std::to_string(width)] = alignment;
  }
  return needs;
}

json::Value cost(const MachineFunction &function) {
  unsigned loads = 0, stores = 0, instructions = 0;
  for (const MachineBasicBlock &block : function)
    for (const MachineInstr &instruction : block.instrs()) {
      auto accesses = instruction.memoperands();
      if (instruction.isMetaInstruction() || instruction.isBundle() ||
          instruction.isReturn(MachineInstr::IgnoreBundle) ||
          instruction.getFlags() & (MachineInstr::FrameSetup | MachineInstr::FrameDestroy) ||
          any_of(accesses, [](auto *access) { return access->isVolatile(); }))
        continue;
      bool isCall = instruction.isCall(MachineInstr::IgnoreBundle);
      loads += !isCall && instruction.mayLoad(MachineInstr::IgnoreBundle);
      stores += !isCall && instruction.mayStore(MachineInstr::IgnoreBundle);
      instructions += 1;
    }
  return json::Object{{"loads", loads}, {"stores", stores}, {"instructions", instructions}};
}

} // namespace

extern "C" void irlens_inspect_accesses(LLVMValueRef reference, LLVMTargetMachineRef machine,
                                        const Goal *goals, size_t count, Sink sink) {
  Function &function = *unwrap<Function>(reference);
  DenseMap<unsigned, unsigned> farthest;
  for (const Goal &goal : ArrayRef(goals, count))
    farthest[goal.line] = goal.farthest;
  Inspector inspector(function);
  auto costs = reinterpret_cast<TargetMachine *>(machine)->getTargetTransformInfo(function);
  json::Object clearances, spaces;
  for (Instruction &access : instructions(function)) {
    auto goal = farthest.find(lineOf(access));
    if (goal == farthest.end() || !isa<LoadInst, StoreInst>(access))
      continue;
    clearances[std::to_string(goal->first)] = inspector.clearance(access, goal->second);
    unsigned space = getLoadStoreAddressSpace(&access);
    if (!spaces.get(std::to_string(space)))
      spaces[std::to_string(space)] = widths(costs, *function.getParent(), space);
  }
  SinkStream stream(sink);
  stream << json::Value(json::Object{{"data_layout", function.getParent()->getDataLayoutStr()},
                                     {"clearances", std::move(clearances)},
                                     {"widths", std::move(spaces)}});
}

extern "C" void irlens_measure_accesses(LLVMModuleRef module, LLVMTargetMachineRef machine,
                                        Sink sink) {
  json::Object costs;
  compile(*unwrap(module), machine, Stage::Finished, [&](MachineFunction &function) {
    costs[json::fixUTF8(function.getName())] = cost(function);
  });
  SinkStream stream(sink);
  stream << json::Value(std::move(costs));
}

} // namespace irlens
