// Generates code as `llc` does, and notes where each instruction's text lies.
#include "convert.h"
#include "irlens-llvm/src/tools/ffi.rs.h"

#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/AsmPrinterHandler.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetLoweringObjectFile.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace irlens {
namespace {

SpillKind spillKind(const MachineInstr &instruction) {
  // Saving the caller's registers is no sign of pressure.
  if (instruction.getFlags() & (MachineInstr::FrameSetup | MachineInstr::FrameDestroy))
    return SpillKind::None;
  const TargetInstrInfo *info = instruction.getMF()->getSubtarget().getInstrInfo();
  // AMDGPU also spills scalar registers to lanes of vector registers.
  StringRef name = info->getName(instruction.getOpcode());
  if (instruction.getSpillSize(info) || instruction.getFoldedSpillSize(info) ||
      name == "SI_SPILL_S32_TO_VGPR")
    return SpillKind::Spill;
  if (instruction.getRestoreSize(info) || instruction.getFoldedRestoreSize(info) ||
      name == "SI_RESTORE_S32_FROM_VGPR")
    return SpillKind::Reload;
  return SpillKind::None;
}

/// Reads offsets off the unbuffered output, so the text is the same with it and without.
struct SpanRecorder final : AsmPrinterHandler {
  SpanRecorder(raw_ostream &code, rust::Vec<InstructionSpan> &spans, const Function *focus)
      : code(code), spans(spans), focus(focus) {}

  void beginInstruction(const MachineInstr *instruction) override {
    current = instruction;
    start = code.tell();
  }

  void endInstruction() override {
    if (!current || code.tell() == start)
      return;
    InstructionSpan span{};
    span.start = start;
    span.end = code.tell();
    // The prologue borrows the line of the first instruction.
    bool hasLine = current->getDebugLoc() && !current->getFlag(MachineInstr::FrameSetup);
    span.line = hasLine ? current->getDebugLoc().getLine() : 0;
    span.spill_kind = spillKind(*current);
    span.is_in_focus = &current->getMF()->getFunction() == focus;
    spans.push_back(span);
  }

  void beginFunction(const MachineFunction *) override {}
  void endFunction(const MachineFunction *) override { current = nullptr; }
  void endModule() override {}

  raw_ostream &code;
  rust::Vec<InstructionSpan> &spans;
  const Function *focus;
  const MachineInstr *current = nullptr;
  uint64_t start = 0;
};

/// Sets the defaults of `llc` that differ from those of the C API.
void setDefaults(TargetMachine &machine) {
  const Triple &triple = machine.getTargetTriple();
  TargetOptions &options = machine.Options;
  options.UseInitArray = true;
  options.DataSections |= triple.hasDefaultDataSections();
  options.EmulatedTLS |= triple.hasDefaultEmulatedTLS();
  options.EnableTLSDESC |= triple.hasDefaultTLSDESC();
  options.MCOptions.AsmVerbose = true;
  options.MCOptions.MCUseDwarfDirectory = MCTargetOptions::DefaultDwarfDirectory;
}

/// Adds the passes of `addPassesToEmitFile`, which gives no access to the printer that it makes.
Expected<AsmPrinter *> addPasses(legacy::PassManager &passes, TargetMachine &machine,
                                 raw_pwrite_stream &code, CodeGenFileType type) {
  const Triple &triple = machine.getTargetTriple();
  const TargetOptions &options = machine.Options;
  passes.add(new TargetLibraryInfoWrapperPass(triple));
  passes.add(new RuntimeLibraryInfoWrapper(triple, options.ExceptionModel, options.FloatABIType,
                                           options.EABIVersion, options.MCOptions.ABIName));
  auto *module = new MachineModuleInfoWrapperPass(&machine);
  MCContext &context = module->getMMI().getContext();
  TargetPassConfig *configuration = machine.createPassConfig(passes);
  configuration->setDisableVerify(false);
  passes.add(configuration);
  passes.add(module);
  if (configuration->addISelPasses())
    return createStringError("its back end cannot select instructions");
  configuration->addMachinePasses();
  configuration->setInitialized();

  if (type == CodeGenFileType::ObjectFile && !machine.getTarget().hasMCAsmBackend())
    return createStringError("its back end writes assembly only");
  auto streamer = machine.createMCStreamer(code, nullptr, type, context);
  if (!streamer)
    return streamer.takeError();
  AsmPrinter *printer = machine.getTarget().createAsmPrinter(machine, std::move(*streamer));
  if (!printer)
    return createStringError("its back end has no printer");
  passes.add(printer);
  passes.add(createFreeMachineFunctionPass());
  machine.getObjFileLowering()->Initialize(context, machine);
  return printer;
}

/// Refuses to grow past a limit: a few bytes of IR can ask for gigabytes of zeros.
class BoundedStream final : public raw_pwrite_stream {
public:
  explicit BoundedStream(size_t limit) : raw_pwrite_stream(/*Unbuffered=*/true), limit(limit) {}

  std::string bytes;

private:
  void write_impl(const char *data, size_t size) override {
    if (size > limit - bytes.size())
      report_fatal_error("the output is past the limit of " + Twine(limit >> 20) + " MiB");
    bytes.append(data, size);
  }
  void pwrite_impl(const char *data, size_t size, uint64_t offset) override {
    bytes.replace(offset, size, data, size);
  }
  uint64_t current_pos() const override { return bytes.size(); }

  size_t limit;
};

} // namespace

std::unique_ptr<std::string> generate_code(Module &module, TargetMachine &machine, bool isObject,
                                           const Function *focus, size_t limit,
                                           rust::Vec<InstructionSpan> &spans, rust::String &error) {
  setDefaults(machine);
  BoundedStream code(limit);
  {
    // The printer writes the last of the code as the passes end.
    legacy::PassManager passes;
    auto type = isObject ? CodeGenFileType::ObjectFile : CodeGenFileType::AssemblyFile;
    Expected<AsmPrinter *> printer = addPasses(passes, machine, code, type);
    if (!printer) {
      error = toRust(toString(printer.takeError()));
      return nullptr;
    }
    if (!isObject)
      (*printer)->addAsmPrinterHandler(std::make_unique<SpanRecorder>(code, spans, focus));
    passes.run(module);
  }
  return std::make_unique<std::string>(std::move(code.bytes));
}

rust::String comment_marker(TargetMachine &machine) {
  return toRust(machine.getMCAsmInfo()->getCommentString());
}

} // namespace irlens
