// Gives `new` and `delete` to mimalloc. Their other forms call these four.
#include "allocator.h"

#include <llvm/Support/ErrorHandling.h>

#include <cstddef>
#include <new>

extern "C" {
void *mi_malloc(size_t size);
void *mi_malloc_aligned(size_t size, size_t alignment);
void mi_free(void *block);
}

static void *checked(void *block) {
  if (!block)
    llvm::report_bad_alloc_error("Allocation failed");
  return block;
}

void *operator new(size_t size) { return checked(mi_malloc(size)); }

void *operator new(size_t size, std::align_val_t alignment) {
  return checked(mi_malloc_aligned(size, static_cast<size_t>(alignment)));
}

void operator delete(void *block) noexcept { mi_free(block); }

void operator delete(void *block, std::align_val_t) noexcept { mi_free(block); }

void irlens::link_allocator() {}
