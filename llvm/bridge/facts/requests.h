// The functions of `src/facts.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct FactsQuery;

rust::String facts_json(llvm::Module &module, llvm::TargetMachine *machine,
                        const FactsQuery &query);
rust::String hidden_recurrences_json(llvm::Module &module, llvm::TargetMachine *machine);

} // namespace irlens
