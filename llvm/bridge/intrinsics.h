// The functions of `src/intrinsics.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct IntrinsicSignature;

rust::Vec<rust::String> intrinsic_names();
rust::Vec<IntrinsicSignature> intrinsic_signatures();

} // namespace irlens
