// Counts a function's spills and reloads after register allocation, loop by loop.
#include "codegen.h"
#include "convert.h"
#include "irlens-llvm/src/allocation.rs.h"
#include "profile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/PseudoSourceValue.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace irlens {
namespace {

/// Counts a move of a whole register to or from `slot`, if that is a spill slot.
bool addPlain(Moves &moves, const MachineFunction &function, Register moved, int slot,
              double weight) {
  const MachineFrameInfo &frame = function.getFrameInfo();
  if (!moved || !frame.isSpillSlotObjectIndex(slot))
    return false;
  const TargetRegisterInfo &registers = *function.getSubtarget().getRegisterInfo();
  StringRef name = moved.isPhysical() ? registers.getName(moved) : "";
  uint32_t words = divideCeil(frame.getObjectSize(slot), 4);
  moves.words.push_back(NamedCount{toRust(name.take_while(isAlpha)), words});
  moves.plain += 1;
  moves.run += weight;
  return true;
}

bool addFolded(Moves &moves, const MachineFunction &function,
               ArrayRef<const MachineMemOperand *> accesses, double weight) {
  auto isSpill = [&](const MachineMemOperand *access) {
    auto *slot = dyn_cast_if_present<FixedStackPseudoSourceValue>(access->getPseudoValue());
    return slot && function.getFrameInfo().isSpillSlotObjectIndex(slot->getFrameIndex());
  };
  if (none_of(accesses, isSpill))
    return false;
  moves.folded += accesses.size();
  moves.run += weight * accesses.size();
  return true;
}

void add(Region &region, const MachineInstr &instruction, double weight) {
  if (instruction.isMetaInstruction())
    return;
  region.instructions_run += weight;
  if (instruction.isCall())
    region.calls_run += weight;
  if (unsigned line = lineOf(instruction))
    region.lines.push_back(line);

  // A stack map only records where a value lies.
  unsigned opcode = instruction.getOpcode();
  if (opcode == TargetOpcode::STATEPOINT || opcode == TargetOpcode::STACKMAP ||
      opcode == TargetOpcode::PATCHPOINT)
    return;
  const MachineFunction &function = *instruction.getMF();
  const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
  int slot = 0;
  if (Register moved = info.isLoadFromStackSlot(instruction, slot);
      addPlain(region.reloads, function, moved, slot, weight))
    return;
  if (Register moved = info.isStoreToStackSlot(instruction, slot);
      addPlain(region.spills, function, moved, slot, weight))
    return;
  SmallVector<const MachineMemOperand *, 2> loads, stores;
  if (info.hasLoadFromStackSlot(instruction, loads) &&
      addFolded(region.reloads, function, loads, weight))
    return;
  if (info.hasStoreToStackSlot(instruction, stores))
    addFolded(region.spills, function, stores, weight);
}

/// Gives `line` to the moves that have none yet.
void place(Moves &moves, unsigned line) {
  while (moves.lines.size() < moves.plain + moves.folded)
    moves.lines.push_back(line);
}

/// A spill serves the instruction before it, and a reload the one after it. A move in a block
/// without tags, such as a split edge, goes to the last instruction of the IR's block.
void add(Region &region, const MachineBasicBlock &block, double weight) {
  unsigned last = 0;
  for (const MachineInstr &instruction : block) {
    add(region, instruction, weight);
    if (unsigned line = instruction.isMetaInstruction() ? 0 : lineOf(instruction)) {
      last = line;
      place(region.reloads, line);
    }
    if (last)
      place(region.spills, last);
  }
  if (const BasicBlock *source = block.getBasicBlock(); !last && source && !source->empty())
    last = source->back().getDebugLoc() ? source->back().getDebugLoc().getLine() : 0;
  place(region.spills, last);
  place(region.reloads, last);
}

rust::Vec<Region> regions(MachineFunction &function) {
  Profile profile(function);
  rust::Vec<Region> result;
  for (const MachineRegion &source : profile.regions) {
    Region region{};
    region.parent = source.parent;
    region.frequency = source.frequency;
    for (auto [block, weight] : source.blocks)
      add(region, *block, weight);
    result.push_back(std::move(region));
  }
  return result;
}

Processor processor(const MachineFunction &function) {
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  const TargetRegisterInfo &registers = *subtarget.getRegisterInfo();
  Processor result;
  result.triple = toRust(subtarget.getTargetTriple().str());
  result.cpu = toRust(subtarget.getCPU());
  for (const SubtargetFeatureKV &feature : subtarget.getEnabledProcessorFeatures())
    result.features.push_back(toRust(feature.Key));
  auto isFree = [&](MCPhysReg member) { return !function.getRegInfo().isReserved(member); };
  for (const TargetRegisterClass *members : registers.regclasses())
    result.classes.push_back(NamedCount{toRust(registers.getRegClassName(members)),
                                        uint32_t(count_if(*members, isFree))});
  return result;
}

rust::Vec<StackSlot> slots(const MachineFrameInfo &frame) {
  rust::Vec<StackSlot> slots;
  for (int index = 0; index < frame.getObjectIndexEnd(); ++index) {
    const AllocaInst *alloca = frame.getObjectAllocation(index);
    if (!alloca || frame.isDeadObjectIndex(index))
      continue;
    StackSlot slot{};
    slot.line = alloca->getDebugLoc() ? alloca->getDebugLoc().getLine() : 0;
    slot.bytes = frame.getObjectSize(index);
    slots.push_back(slot);
  }
  return slots;
}

} // namespace

rust::Vec<AllocationRound> allocate_registers(Module &module, TargetMachine &machine) {
  rust::Vec<AllocationRound> rounds;
  // NVPTX leaves registers to a later compiler, but does lay out a frame.
  Stage stage = module.getTargetTriple().isNVPTX() ? Stage::Finished : Stage::Allocated;
  compile(module, machine, stage, [&](MachineFunction &function) {
    if (function.getFunction().getSubprogram())
      rounds.push_back(
          AllocationRound{processor(function), regions(function), slots(function.getFrameInfo())});
  });
  return rounds;
}

} // namespace irlens
