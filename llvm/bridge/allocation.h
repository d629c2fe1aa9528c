// The functions of `src/allocation.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct AllocationRound;

rust::Vec<AllocationRound> allocate_registers(llvm::Module &module, llvm::TargetMachine &machine);

} // namespace irlens
