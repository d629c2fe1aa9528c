#include "convert.h"
#include "parse.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace irlens {

/// The verifier can print a whole module for each failure.
constexpr size_t MAX_ERROR_LENGTH = 2000;

static rust::String shortened(StringRef error) {
  return toRust(error.take_front(MAX_ERROR_LENGTH));
}

static auto layoutCallback(const Layout &layout) {
  return [&layout](StringRef, StringRef written) -> std::optional<std::string> {
    if (layout.text.empty() || !(layout.overrides_module || written.empty()))
      return std::nullopt;
    return std::string(layout.text);
  };
}

std::unique_ptr<Module> parseText(StringRef text, LLVMContext &context, SMDiagnostic &error,
                                  const Layout &layout, SlotMapping *slots,
                                  AsmParserContext *locations) {
  auto module = std::make_unique<Module>("", context);
  ModuleSummaryIndex index(/*HaveGVs=*/true);
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  bool failed = LLParser(text, sources, error, module.get(), &index, context, slots, locations)
                    .Run(/*UpgradeDebugInfo=*/false, layoutCallback(layout));
  return failed ? nullptr : std::move(module);
}

DenseMap<const GlobalValue *, unsigned> globalNumbers(StringRef text, const SlotMapping &slots) {
  DenseMap<const GlobalValue *, unsigned> numbers;
  // LLVM's table cannot be walked, and its gaps may be billions long. But each run of numbers
  // starts at 0 or at one that is written.
  auto addRun = [&](unsigned number) {
    for (; number < slots.GlobalValues.getNext(); ++number) {
      const GlobalValue *global = slots.GlobalValues.get(number);
      if (!global || !numbers.try_emplace(global, number).second)
        return;
    }
  };
  addRun(0);
  for (StringRef rest = text.split('@').second; !rest.empty(); rest = rest.split('@').second)
    if (uint64_t number; !rest.consumeInteger(10, number))
      addRun(number);
  return numbers;
}

rust::String describe(const SMDiagnostic &error) {
  int line = error.getLineNo();
  std::string place = line > 0 ? "line " + std::to_string(line) + ": " : "";
  return shortened(place + error.getMessage().str());
}

// `Module::getModuleFlag` assumes a verified module.
bool hasCurrentDebugInfo(const Module &module) {
  const NamedMDNode *flags = module.getModuleFlagsMetadata();
  for (unsigned index = 0; flags && index < flags->getNumOperands(); ++index) {
    const MDNode *flag = flags->getOperand(index);
    if (flag->getNumOperands() < 3 || !flag->getOperand(1) ||
        !flag->getOperand(1).equalsStr("Debug Info Version"))
      continue;
    auto *version = mdconst::dyn_extract_or_null<ConstantInt>(flag->getOperand(2));
    return version && version->getValue() == DEBUG_METADATA_VERSION;
  }
  return false;
}

Acceptance accept(Module &module, raw_ostream *errors) {
  bool brokenDebugInfo = false;
  if (hasCurrentDebugInfo(module)) {
    if (verifyModule(module, errors, &brokenDebugInfo))
      return Acceptance::Rejected;
    if (!brokenDebugInfo)
      return Acceptance::Accepted;
  }
  StripDebugInfo(module);
  if (verifyModule(module, errors))
    return Acceptance::Rejected;
  return brokenDebugInfo ? Acceptance::BrokenDebugInfo : Acceptance::Accepted;
}

Module *releaseIfValid(std::unique_ptr<Module> module, rust::String &error) {
  std::string errors;
  raw_string_ostream stream(errors);
  if (accept(*module, &stream) != Acceptance::Rejected)
    return module.release();
  error = shortened(errors);
  return nullptr;
}

static std::unique_ptr<Module> parse(StringRef bytes, LLVMContext &context, const Layout &layout,
                                     rust::String &error) {
  if (bytes.size() >= 4 && isBitcode(bytes.bytes_begin(), bytes.bytes_end())) {
    ParserCallbacks callbacks(layoutCallback(layout));
    auto module = parseBitcodeFile(MemoryBufferRef(bytes, ""), context, callbacks);
    if (module)
      return std::move(*module);
    error = shortened(toString(module.takeError()));
    return nullptr;
  }
  SMDiagnostic diagnostic;
  auto module = parseText(bytes, context, diagnostic, layout);
  if (!module)
    error = describe(diagnostic);
  return module;
}

Module *load_module(LLVMContext &context, Bytes bytes, const Layout &layout, rust::String &error) {
  auto module = parse(view(bytes), context, layout, error);
  return module ? releaseIfValid(std::move(module), error) : nullptr;
}

void blank_assembly(Module &module) {
  module.setModuleInlineAsm("");
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      if (!call || !call->isInlineAsm())
        continue;
      auto *code = cast<InlineAsm>(call->getCalledOperand());
      call->setCalledOperand(InlineAsm::get(
          code->getFunctionType(), "", code->getConstraintString(), code->hasSideEffects(),
          code->isAlignStack(), code->getDialect(), code->canThrow()));
    }
}

} // namespace irlens
