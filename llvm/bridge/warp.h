// The functions of `src/warp.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct WarpQuery;
struct WarpTrace;

WarpTrace trace_warp(llvm::Module &module, llvm::TargetMachine &machine,
                     rust::Slice<const WarpQuery> queries);

} // namespace irlens
