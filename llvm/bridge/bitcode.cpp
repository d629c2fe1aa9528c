#include "convert.h"
#include "irlens-llvm/src/bitcode.rs.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace irlens {

/// The reader's complaint, or else that a later release wrote the file, which explains any.
static std::string describe(Error error, StringRef bitcode) {
  std::string complaint = toString(std::move(error));
  std::string producer =
      expectedToOptional(getBitcodeProducerString(MemoryBufferRef(bitcode, ""))).value_or("");
  StringRef version = producer;
  unsigned major = 0;
  if (!version.consume_front("LLVM") || StringRef(version).consumeInteger(10, major) ||
      major <= LLVM_VERSION_MAJOR)
    return complaint;
  return formatv("LLVM {0} wrote it, and LLVM {1} cannot read it; name a folder with that "
                 "release's `llvm-dis` in `--llvm-bin`",
                 version, LLVM_VERSION_MAJOR);
}

std::unique_ptr<std::string> disassemble(Bytes bitcode, rust::String &error) {
  // The upgrade would abort on a broken module, and drop broken debug info before a user sees it.
  auto &keepDebugInfo = *static_cast<cl::opt<bool> *>(
      cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info"));
  keepDebugInfo = true;
  LLVMContext context;
  auto module = parseBitcodeFile(MemoryBufferRef(view(bitcode), ""), context);
  keepDebugInfo = false;

  if (!module) {
    error = toRust(describe(module.takeError(), view(bitcode)));
    return nullptr;
  }
  auto text = std::make_unique<std::string>();
  raw_string_ostream stream(*text);
  (*module)->print(stream, nullptr);
  return text;
}

} // namespace irlens
