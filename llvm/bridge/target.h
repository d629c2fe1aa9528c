// The functions of `src/target.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct Processors;

rust::String resolve_triple(rust::Str name);
bool same_architecture(Bytes left, Bytes right);
Processors list_processors(rust::Str triple, rust::Str cpu);

} // namespace irlens
