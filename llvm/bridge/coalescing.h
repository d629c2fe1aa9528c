// The functions of `src/coalescing.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct Goal;
struct Inspection;
struct TrialCost;

Inspection inspect_accesses(llvm::Function &function, llvm::TargetMachine &machine,
                            rust::Slice<const Goal> goals);
rust::Vec<TrialCost> measure_trials(llvm::Module &module, llvm::TargetMachine &machine);

} // namespace irlens
