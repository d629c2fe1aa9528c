// The functions of `src/overruns.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct Overrun;

rust::Vec<Overrun> find_overruns(llvm::Module &module);

} // namespace irlens
