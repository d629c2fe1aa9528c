// The functions of `src/cost.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct MachineCode;

rust::Vec<MachineCode> measure_code(llvm::Module &module, llvm::TargetMachine &machine,
                                    bool countsTrips);

} // namespace irlens
