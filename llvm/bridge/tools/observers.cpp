// What each pass changed, and which pass made each instruction.
#include "observer.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/ValueMap.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/StringSaver.h>

using namespace llvm;

namespace irlens {
namespace {

/// An entry goes with its value, and does not pass to the value that replaces it.
template <typename Key> struct ByIdentity : ValueMapConfig<Key> {
  enum { FollowRAUW = false };
};

class Steps final : public Observer {
public:
  Steps(Module &module, Function *only, size_t budget)
      : module(module), only(only), isWhole(!only), budget(budget),
        slots(&module, /*ShouldInitializeAllMetadata=*/false) {
    for (Function &function : module)
      if (isWhole || &function == only)
        latest[function.getName()] = print(function);
    variables = printVariables();
  }

  void afterPass(StringRef pass, Function &function) override {
    if ((isWhole || &function == only) && !isCutShort)
      note(pass, function.getName(), latest[function.getName()], print(function));
  }

  void afterModulePass(StringRef pass) override {
    if (!isWhole || isCutShort)
      return;
    for (auto &[name, text] : latest)
      if (!name.empty() && !module.getFunction(name))
        note(pass, name, text, "");
    note(pass, nullptr, variables, printVariables());
  }

  void report(raw_ostream &stream) override {
    stream << json::Value(json::Object{{"steps", std::move(steps)}, {"is_cut_short", isCutShort}});
  }

private:
  void note(StringRef pass, json::Value function, std::string &before, std::string after) {
    if (before == after)
      return;
    size_t size = before.size() + after.size();
    isCutShort |= size > budget;
    if (isCutShort)
      return;
    budget -= size;
    if (auto name = function.getAsString())
      function = name->str();
    steps.push_back(json::Object{
        {"pass", pass.str()}, {"function", function}, {"before", before}, {"after", after}});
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
  bool isCutShort = false;
  /// One for the whole run, so that a node keeps its number from step to step.
  ModuleSlotTracker slots;
  StringMap<std::string> latest;
  std::string variables;
  json::Array steps;
};

class Origins final : public Observer {
public:
  Origins(Module &module, Function *only) : module(module), only(only), isWhole(!only) {
    for (Function &function : module)
      afterPass("", function);
  }

  void afterPass(StringRef pass, Function &function) override {
    pass = names.save(pass);
    for (Instruction &instruction : instructions(function))
      origins.insert({&instruction, pass});
  }

  void report(raw_ostream &stream) override {
    json::Array functions;
    for (Function &function : module) {
      if (function.isDeclaration() || !(isWhole || &function == only))
        continue;
      json::Array passes;
      for (Instruction &instruction : instructions(function))
        passes.push_back(origins.lookup(&instruction));
      functions.push_back(
          json::Object{{"function", function.getName()}, {"passes", std::move(passes)}});
    }
    stream << json::Value(std::move(functions));
  }

private:
  Module &module;
  WeakVH only;
  bool isWhole;
  BumpPtrAllocator allocator;
  UniqueStringSaver names{allocator};
  ValueMap<Instruction *, StringRef, ByIdentity<Instruction *>> origins;
};

} // namespace

/// `only` may be null. Recording stops when the texts would pass `budget` bytes.
extern "C" Observer *irlens_observe_steps(LLVMModuleRef module, LLVMValueRef only, size_t budget) {
  return new Steps(*unwrap(module), cast_or_null<Function>(unwrap(only)), budget);
}

extern "C" Observer *irlens_observe_origins(LLVMModuleRef module, LLVMValueRef only) {
  return new Origins(*unwrap(module), cast_or_null<Function>(unwrap(only)));
}

/// Deletes the observer.
extern "C" void irlens_finish_observing(Observer *observer, Sink sink) {
  SinkStream stream(sink);
  std::unique_ptr<Observer>(observer)->report(stream);
}

} // namespace irlens
