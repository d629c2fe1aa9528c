// The functions of `src/allocator.rs`.
#pragma once

namespace irlens {

void link_allocator();

} // namespace irlens
