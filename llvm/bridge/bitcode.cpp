#include "convert.h"
#include "irlens-llvm/src/bitcode.rs.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

namespace irlens {

std::unique_ptr<std::string> disassemble(Bytes bitcode, rust::String &error) {
  // The upgrade would abort on a broken module, and drop broken debug info before a user sees it.
  auto &keepDebugInfo = *static_cast<cl::opt<bool> *>(
      cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info"));
  keepDebugInfo = true;
  LLVMContext context;
  auto module = parseBitcodeFile(MemoryBufferRef(view(bitcode), ""), context);
  keepDebugInfo = false;

  if (!module) {
    error = toRust(toString(module.takeError()));
    return nullptr;
  }
  auto text = std::make_unique<std::string>();
  raw_string_ostream stream(*text);
  (*module)->print(stream, nullptr);
  return text;
}

} // namespace irlens
