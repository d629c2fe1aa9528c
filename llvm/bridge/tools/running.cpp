// What a run needs to explain itself: the line of an address, and the module between two passes.
#include "convert.h"
#include "irlens-llvm/src/tools/ffi.rs.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/ExecutionEngine/ExecutionEngine.h>
#include <llvm/ExecutionEngine/JITEventListener.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace irlens {
namespace {

struct LineListener final : JITEventListener {
  rust::Vec<LineRow> rows;

  void notifyObjectLoaded(ObjectKey, const object::ObjectFile &object,
                          const RuntimeDyld::LoadedObjectInfo &loaded) override {
    std::unique_ptr<DWARFContext> dwarf =
        DWARFContext::create(object, DWARFContext::ProcessDebugRelocations::Process, &loaded);
    for (const std::unique_ptr<DWARFUnit> &unit : dwarf->compile_units())
      if (const DWARFDebugLine::LineTable *table = dwarf->getLineTableForUnit(unit.get()))
        for (const DWARFDebugLine::Row &row : table->Rows)
          rows.push_back(LineRow{row.Address.Address, row.Line, row.EndSequence});
  }
};

struct MomentRecorder final : MomentObserver {
  Module &module;
  size_t wanted;
  Moment moment{};
  /// No other pass has run since the wanted one.
  bool isInPass = false;

  MomentRecorder(Module &module, size_t wanted) : module(module), wanted(wanted) {}

  void afterPass(StringRef pass, Function &function) override {
    isInPass &= pass == StringRef(moment.pass.data(), moment.pass.size());
    if (++moment.count != wanted)
      return;
    std::string text;
    raw_string_ostream(text) << module;
    moment.text = toRust(text);
    moment.pass = toRust(pass);
    moment.function = toRust(function.getName());
    isInPass = true;
  }

  void afterModulePass(StringRef pass) override {
    if (std::exchange(isInPass, false))
      moment.function = rust::String();
  }

  Moment finish() override { return std::move(moment); }
};

} // namespace

void note_returns(Function &entry, uint64_t address) {
  for (Function &function : *entry.getParent()) {
    if (&function != &entry && none_of(instructions(function), IsaPred<AllocaInst>))
      continue;
    for (BasicBlock &block : function) {
      auto *exit = dyn_cast<ReturnInst>(block.getTerminator());
      auto *call = exit ? dyn_cast_or_null<CallInst>(exit->getPrevNode()) : nullptr;
      if (!exit || (call && call->isTailCall()))
        continue;
      IRBuilder<> builder(exit);
      Value *place = builder.CreateIntToPtr(builder.getInt64(address), builder.getPtrTy());
      builder.CreateStore(builder.getInt64(exit->getDebugLoc().getLine()), place, true);
    }
  }
}

rust::Vec<LineRow> compile_with_lines(ExecutionEngine &engine) {
  LineListener listener;
  engine.RegisterJITEventListener(&listener);
  engine.finalizeObject();
  engine.UnregisterJITEventListener(&listener);
  return std::move(listener.rows);
}

std::unique_ptr<MomentObserver> observe_moment(Module &module, size_t wanted) {
  return std::make_unique<MomentRecorder>(module, wanted);
}

} // namespace irlens
