// The functions and classes of `src/tools/ffi.rs`.
#pragma once

#include "bridge.h"

#include <llvm/IR/GlobalValue.h>
#include <llvm/IR/TrackingMDRef.h>
#include <llvm/IR/ValueHandle.h>

namespace llvm {
class ExecutionEngine;
struct SlotMapping;
} // namespace llvm

namespace irlens {

struct FunctionBlame;
struct InstructionSpan;
struct Layout;
struct LineRow;
struct Moment;
struct Steps;
struct VectorizedLoop;

/// Watches a module while passes run over it.
struct Observer {
  virtual ~Observer() = default;
  /// `pass` may have changed `function`.
  virtual void afterPass(llvm::StringRef pass, llvm::Function &function) = 0;
  /// `pass` may have added, removed or changed globals.
  virtual void afterModulePass(llvm::StringRef pass) {}

  Observer *as_observer() { return this; }
};

struct StepObserver : Observer {
  virtual Steps finish() = 0;
};

struct BlameObserver : Observer {
  virtual rust::Vec<FunctionBlame> finish() = 0;
};

struct MomentObserver : Observer {
  virtual Moment finish() = 0;
};

/// How each global looked to the rest of the module before passes ran.
struct SavedGlobals {
  struct Entry {
    llvm::WeakVH global;
    std::string name;
    llvm::GlobalValue::LinkageTypes linkage;
    llvm::GlobalValue::UnnamedAddr address;
  };
  std::vector<Entry> entries;
};

/// Carries a file's own numbers through passes and the printer, which numbers everything afresh.
class Numbering {
public:
  llvm::Module *load(llvm::LLVMContext &context, Bytes text, const Layout &layout, rust::Str prefix,
                     rust::String &error);
  rust::String print(llvm::Module &module, rust::Str table, rust::Str sizeComment,
                     bool debugIntrinsics) const;
  rust::Slice<const uint32_t> numbers() const { return {fileNumbers.data(), fileNumbers.size()}; }

private:
  void collectNodes(llvm::SlotMapping &slots, llvm::Module &module);

  /// The file's numbered nodes, then the other nodes that the module had when it was read.
  std::vector<llvm::TrackingMDNodeRef> nodes;
  std::vector<uint32_t> fileNumbers;
};

// code.cpp
std::unique_ptr<std::string> generate_code(llvm::Module &module, llvm::TargetMachine &machine,
                                           bool isObject, const llvm::Function *focus, size_t limit,
                                           rust::Vec<InstructionSpan> &spans, rust::String &error);
rust::String comment_marker(llvm::TargetMachine &machine);

// crashes.cpp
void start_naming_crashes();
void stop_naming_crashes();

// isolation.cpp
std::unique_ptr<SavedGlobals> expose_globals(llvm::Function &function);
void restore_globals(llvm::Module &module, const SavedGlobals &saved);
void isolate_for_code(llvm::Function &function);
void isolate_for_running(llvm::Function &function);

// lines.cpp
void locate_instructions(llvm::Module &module, rust::Str tag);
void locate_for_running(llvm::Module &module, rust::Str tag);
rust::Vec<VectorizedLoop> locate_loops(llvm::Module &module);

// numbering.cpp
std::unique_ptr<Numbering> new_numbering();

// observers.cpp
std::unique_ptr<StepObserver> observe_steps(llvm::Module &module, llvm::Function *only,
                                            size_t budget);
std::unique_ptr<BlameObserver> observe_blame(llvm::Module &module, llvm::Function *only);

// passes.cpp
rust::String run_passes(llvm::Module &module, llvm::TargetMachine *machine,
                        rust::Slice<const rust::String> elements, Observer *observer);
rust::String print_pass_names();

// running.cpp
void note_returns(llvm::Function &entry, uint64_t address);
rust::Vec<LineRow> compile_with_lines(llvm::ExecutionEngine &engine);
std::unique_ptr<MomentObserver> observe_moment(llvm::Module &module, size_t wanted);

} // namespace irlens
