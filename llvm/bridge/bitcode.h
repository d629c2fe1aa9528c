// The functions of `src/bitcode.rs`.
#pragma once

#include "bridge.h"

#include <memory>

namespace irlens {

std::unique_ptr<std::string> disassemble(Bytes bitcode, rust::String &error);

} // namespace irlens
