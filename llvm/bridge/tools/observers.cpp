// What each pass changed, and which pass made each instruction.
#include "convert.h"
#include "irlens-llvm/src/tools/ffi.rs.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ValueMap.h>
#include <llvm/Support/StringSaver.h>

using namespace llvm;

namespace irlens {
namespace {

/// An entry goes with its value, and does not pass to the value that replaces it.
template <typename Key> struct ByIdentity : ValueMapConfig<Key> {
  enum { FollowRAUW = false };
};

class StepRecorder final : public StepObserver {
public:
  StepRecorder(Module &module, Function *only, size_t budget)
      : module(module), only(only), isWhole(!only), budget(budget),
        slots(&module, /*ShouldInitializeAllMetadata=*/false) {
    for (Function &function : module)
      if (isWhole || &function == only)
        latest[function.getName()] = print(function);
    variables = printVariables();
  }

  void afterPass(StringRef pass, Function &function) override {
    if ((isWhole || &function == only) && !result.is_truncated)
      note(pass, function.getName(), latest[function.getName()], print(function));
  }

  void afterModulePass(StringRef pass) override {
    if (!isWhole || result.is_truncated)
      return;
    for (auto &[name, text] : latest)
      if (!name.empty() && !module.getFunction(name))
        note(pass, name, text, "");
    note(pass, std::nullopt, variables, printVariables());
  }

  Steps finish() override { return std::move(result); }

private:
  void note(StringRef pass, std::optional<StringRef> function, std::string &before,
            std::string after) {
    if (before == after)
      return;
    size_t size = before.size() + after.size();
    result.is_truncated |= size > budget;
    if (result.is_truncated)
      return;
    budget -= size;
    Step step{};
    step.pass = toRust(pass);
    step.has_function = function.has_value();
    step.function = toRust(function.value_or(""));
    step.before = toRust(before);
    step.after = toRust(after);
    result.steps.push_back(std::move(step));
    before = std::move(after);
  }

  std::string print(Function &function) {
    std::string text;
    raw_string_ostream stream(text);
    // Functions without a name cannot be told apart.
    if (!function.isDeclaration() && (function.hasName() || !isWhole))
      function.Value::print(stream, slots);
    return text;
  }

  std::string printVariables() {
    std::string text;
    raw_string_ostream stream(text);
    for (GlobalVariable &variable : module.globals())
      if (isWhole) {
        variable.print(stream, slots);
        stream << '\n';
      }
    return text;
  }

  Module &module;
  WeakVH only;
  bool isWhole;
  size_t budget;
  /// One tracker for the whole run, so that a node keeps its number from step to step.
  ModuleSlotTracker slots;
  StringMap<std::string> latest;
  std::string variables;
  Steps result{};
};

/// The flags of an instruction that make it poison where they do not hold.
SmallVector<StringRef, 2> flagsOf(const Instruction &instruction) {
  SmallVector<StringRef, 2> flags;
  auto add = [&](StringRef flag, bool isSet) {
    if (isSet)
      flags.push_back(flag);
  };
  if (auto *step = dyn_cast<GEPOperator>(&instruction)) {
    add("inbounds", step->isInBounds());
    add("nusw", step->hasNoUnsignedSignedWrap() && !step->isInBounds());
    add("nuw", step->hasNoUnsignedWrap());
  } else if (isa<OverflowingBinaryOperator, TruncInst>(instruction)) {
    add("nuw", instruction.hasNoUnsignedWrap());
    add("nsw", instruction.hasNoSignedWrap());
  } else if (isa<FPMathOperator>(instruction)) {
    add("nnan", instruction.hasNoNaNs());
    add("ninf", instruction.hasNoInfs());
  } else if (auto *disjoint = dyn_cast<PossiblyDisjointInst>(&instruction)) {
    add("disjoint", disjoint->isDisjoint());
  } else if (auto *comparison = dyn_cast<ICmpInst>(&instruction)) {
    add("samesign", comparison->hasSameSign());
  }
  add("exact", isa<PossiblyExactOperator>(instruction) && instruction.isExact());
  add("nneg", isa<PossiblyNonNegInst>(instruction) && instruction.hasNonNeg());
  return flags;
}

class BlameRecorder final : public BlameObserver {
public:
  BlameRecorder(Module &module, Function *only) : module(module), only(only), isWhole(!only) {
    for (Function &function : module)
      afterPass("", function);
  }

  void afterPass(StringRef pass, Function &function) override {
    pass = names.save(pass);
    for (Instruction &instruction : instructions(function)) {
      History &history = histories.insert({&instruction, {pass, {}}}).first->second;
      decltype(history.flags) flags;
      for (StringRef flag : flagsOf(instruction)) {
        auto old = find_if(history.flags, [&](auto &entry) { return entry.first == flag; });
        flags.emplace_back(flag, old == history.flags.end() ? pass : old->second);
      }
      history.flags = std::move(flags);
    }
  }

  rust::Vec<FunctionBlame> finish() override {
    rust::Vec<FunctionBlame> functions;
    for (Function &function : module) {
      if (function.isDeclaration() || !(isWhole || &function == only))
        continue;
      FunctionBlame blame;
      blame.function = toRust(function.getName());
      for (Instruction &instruction : instructions(function)) {
        History history = histories.lookup(&instruction);
        InstructionBlame entry;
        entry.pass = toRust(history.maker);
        for (auto [flag, pass] : history.flags)
          if (pass != history.maker)
            entry.flags.push_back(FlagBlame{toRust(flag), toRust(pass)});
        blame.instructions.push_back(std::move(entry));
      }
      functions.push_back(std::move(blame));
    }
    return functions;
  }

private:
  struct History {
    StringRef maker;
    /// Each flag, with the pass that set it.
    SmallVector<std::pair<StringRef, StringRef>, 2> flags;
  };

  Module &module;
  WeakVH only;
  bool isWhole;
  BumpPtrAllocator allocator;
  UniqueStringSaver names{allocator};
  ValueMap<Instruction *, History, ByIdentity<Instruction *>> histories;
};

} // namespace

std::unique_ptr<StepObserver> observe_steps(Module &module, Function *only, size_t budget) {
  return std::make_unique<StepRecorder>(module, only, budget);
}

std::unique_ptr<BlameObserver> observe_blame(Module &module, Function *only) {
  return std::make_unique<BlameRecorder>(module, only);
}

} // namespace irlens
