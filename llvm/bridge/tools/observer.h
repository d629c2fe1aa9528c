// Watches a module while passes run over it.
#pragma once

#include "bridge.h"

#include <llvm/IR/Module.h>

namespace irlens {

struct Observer {
  virtual ~Observer() = default;
  /// `pass` may have changed `function`.
  virtual void afterPass(llvm::StringRef pass, llvm::Function &function) = 0;
  /// `pass` may have added, removed or changed globals.
  virtual void afterModulePass(llvm::StringRef pass) {}
  /// Writes what was seen, as JSON.
  virtual void report(llvm::raw_ostream &stream) = 0;
};

} // namespace irlens
