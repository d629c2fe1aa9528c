// Runs a back end, and lets a caller look at the machine code on the way.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class MachineFunction;
class Module;
class TargetMachine;
} // namespace llvm

namespace irlens {

enum class Stage {
  /// After each round of register allocation. Some targets have several, and some none.
  Allocated,
  /// Before the code is printed.
  Finished,
};

/// Compiles, and visits each function at `stage`. The module is of no use afterwards. A back end
/// that cannot generate code visits nothing.
void compile(llvm::Module &module, llvm::TargetMachine &machine, Stage stage,
             llvm::function_ref<void(llvm::MachineFunction &)> visit);

} // namespace irlens
