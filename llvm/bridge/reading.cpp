#include "reading.h"
#include "bridge.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace irlens {

static auto layoutCallback(Layout layout) {
  return [layout](StringRef, StringRef written) -> std::optional<std::string> {
    if (layout.text.empty() || !(layout.overridesModule || written.empty()))
      return std::nullopt;
    return layout.text.str();
  };
}

std::unique_ptr<Module> parseText(StringRef text, LLVMContext &context, SMDiagnostic &error,
                                  Layout layout, SlotMapping *slots, AsmParserContext *locations) {
  auto module = std::make_unique<Module>("", context);
  ModuleSummaryIndex index(/*HaveGVs=*/true);
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  bool failed = LLParser(text, sources, error, module.get(), &index, context, slots, locations)
                    .Run(/*UpgradeDebugInfo=*/false, layoutCallback(layout));
  return failed ? nullptr : std::move(module);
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

Acceptance accept(Module &module, raw_ostream *complaints) {
  bool brokenDebugInfo = false;
  if (hasCurrentDebugInfo(module)) {
    if (verifyModule(module, complaints, &brokenDebugInfo))
      return Acceptance::Rejected;
    if (!brokenDebugInfo)
      return Acceptance::Accepted;
  }
  StripDebugInfo(module);
  if (verifyModule(module, complaints))
    return Acceptance::Rejected;
  return brokenDebugInfo ? Acceptance::BrokenDebugInfo : Acceptance::Accepted;
}

static std::unique_ptr<Module> parse(StringRef bytes, LLVMContext &context, Layout layout,
                                     raw_ostream &complaints) {
  if (bytes.size() >= 4 && isBitcode(bytes.bytes_begin(), bytes.bytes_end())) {
    ParserCallbacks callbacks(layoutCallback(layout));
    auto module = parseBitcodeFile(MemoryBufferRef(bytes, ""), context, callbacks);
    if (module)
      return std::move(*module);
    complaints << toString(module.takeError());
    return nullptr;
  }
  SMDiagnostic error;
  auto module = parseText(bytes, context, error, layout);
  if (!module && error.getLineNo() > 0)
    complaints << "line " << error.getLineNo() << ": ";
  complaints << error.getMessage();
  return module;
}

extern "C" LLVMModuleRef irlens_load(LLVMContextRef context, Bytes bytes, Bytes layout,
                                     bool layoutOverridesModule, Sink sink) {
  SinkStream complaints(sink);
  auto module =
      parse(bytes.text(), *unwrap(context), {layout.text(), layoutOverridesModule}, complaints);
  if (!module || accept(*module, &complaints) == Acceptance::Rejected)
    return nullptr;
  return wrap(module.release());
}

extern "C" void irlens_blank_assembly(LLVMModuleRef reference) {
  Module &module = *unwrap(reference);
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
