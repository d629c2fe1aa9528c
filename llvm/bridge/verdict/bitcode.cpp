#include "bridge.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

namespace irlens {

/// Writes the module's text, or else the reader's complaint.
extern "C" bool irlens_disassemble(Bytes bitcode, Sink sink) {
  // The upgrade would abort on a broken module, and drop broken debug info before a user sees it.
  auto &keepDebugInfo = *static_cast<cl::opt<bool> *>(
      cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info"));
  keepDebugInfo = true;
  LLVMContext context;
  auto module = parseBitcodeFile(MemoryBufferRef(bitcode.text(), ""), context);
  keepDebugInfo = false;

  SinkStream stream(sink);
  if (!module) {
    stream << toString(module.takeError());
    return false;
  }
  (*module)->print(stream, nullptr);
  return true;
}

} // namespace irlens
