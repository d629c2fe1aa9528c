// The addresses that the lanes of one warp access.
#include "facts/lanes.h"
#include "irlens-llvm/src/warp.rs.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace irlens {
namespace {

unsigned warpWidth(const Function &function, TargetMachine &machine) {
  return machine.getTargetTriple().isNVPTX() ||
                 machine.getSubtargetImpl(function)->checkFeatures("+wavefrontsize32")
             ? 32
             : 64;
}

/// A generic pointer is in the address space of its object. A kernel's arguments are global.
unsigned addressSpace(const Value &pointer, const Value &object) {
  if (unsigned written = pointer.getType()->getPointerAddressSpace())
    return written;
  auto *argument = dyn_cast<Argument>(&object);
  if (argument && !argument->hasPassPointeeByValueCopyAttr() &&
      argument->getType()->getPointerAddressSpace() == 0)
    return GLOBAL_SPACE;
  return object.getType()->getPointerAddressSpace();
}

/// Lanes may leave a loop on different trips, so its recurrences say nothing after it.
bool usesEndedLoop(const SCEV *address, const Instruction &access) {
  return SCEVExprContains(address, [&](const SCEV *part) {
    auto *recurrence = dyn_cast<SCEVAddRecExpr>(part);
    return recurrence && !recurrence->getLoop()->contains(&access);
  });
}

} // namespace

WarpTrace trace_warp(Module &module, TargetMachine &machine, rust::Slice<const WarpQuery> queries) {
  Analyses analyses(module, &machine);
  ScalarEvolution &evolution = analyses.evolution();
  WarpTrace trace{};
  trace.width = warpWidth(analyses.function, machine);
  Warp warp(analyses, trace.width);
  DenseMap<const Value *, unsigned> objects;
  for (const WarpQuery &query : queries) {
    Instruction *access = analyses.tags.place(query.line);
    if (!access || std::max(query.pointer, query.guard) >= access->getNumOperands())
      continue;
    Value &pointer = *access->getOperand(query.pointer);
    if (!pointer.getType()->isPointerTy() || usesEndedLoop(evolution.getSCEV(&pointer), *access))
      continue;
    auto *base = dyn_cast<SCEVUnknown>(evolution.getPointerBase(evolution.getSCEV(&pointer)));
    std::optional<Lanes> address = warp.evaluate(pointer);
    std::optional<LaneMask> active = warp.reaching(*access->getParent()), guarded = active;
    if (query.has_guard)
      guarded = warp.where(*access->getOperand(query.guard), true);
    if (!base || !address || !active || !guarded)
      continue;
    const Value &object = *getUnderlyingObject(base->getValue());
    unsigned space = addressSpace(pointer, object);
    if (space != GLOBAL_SPACE && space != SHARED_SPACE)
      continue;
    WarpAccess result{};
    result.line = query.line;
    result.is_shared = space == SHARED_SPACE;
    result.object = objects.try_emplace(&object, objects.size()).first->second;
    result.active = (*active & *guarded).to_ullong();
    for (int64_t offset : address->own)
      result.offsets.push_back(offset);
    trace.accesses.push_back(std::move(result));
  }
  trace.assumes_one_row = warp.assumesOneRow;
  trace.inferred_columns = warp.inferredColumns;
  return trace;
}

} // namespace irlens
