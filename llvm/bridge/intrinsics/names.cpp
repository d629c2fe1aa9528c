#include "bridge.h"

#include <llvm/IR/Intrinsics.h>

using namespace llvm;

namespace irlens {

/// Writes each intrinsic's name on a line, without the types that overload it.
extern "C" void irlens_intrinsic_names(Sink sink) {
  SinkStream stream(sink);
  for (Intrinsic::ID id = 1; id < Intrinsic::num_intrinsics; ++id)
    stream << Intrinsic::getBaseName(id) << '\n';
}

} // namespace irlens
