// Runs a pipeline as `opt` does. The C API's runner cannot be observed.
#include "convert.h"
#include "tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>

using namespace llvm;

namespace irlens {
namespace {

/// What a running pass may change. It is noted beforehand, as the pass may delete its loop or SCC.
struct PassScope {
  SmallVector<WeakVH, 1> functions;
  bool isModule = false;
};

PassScope scopeOf(const Any &unit) {
  PassScope scope;
  auto add = [&](const Function *f) { scope.functions.emplace_back(const_cast<Function *>(f)); };
  if (auto *function = any_cast<const Function *>(&unit))
    add(*function);
  else if (auto *loop = any_cast<const Loop *>(&unit))
    add((*loop)->getHeader()->getParent());
  else if (auto *component = any_cast<const LazyCallGraph::SCC *>(&unit))
    for (LazyCallGraph::Node &node : **component)
      add(&node.getFunction());
  else
    scope.isModule = true;
  return scope;
}

/// Whether a pass only runs other passes, or only manages analyses.
bool isPlumbing(StringRef name) {
  return isSpecialPass(name, {"PassManager", "PassAdaptor", "DevirtSCCRepeatedPass",
                              "RequireAnalysisPass", "InvalidateAnalysisPass"});
}

void observe(PassInstrumentationCallbacks &callbacks, Module &module, Observer &observer) {
  auto running = std::make_shared<std::vector<PassScope>>();
  auto finish = [&, running](StringRef className) {
    PassScope scope = std::move(running->back());
    running->pop_back();
    if (isPlumbing(className))
      return;
    // Several passes share this class, and LLVM gives the name of the first.
    StringRef pass = className == "ModuleInlinerWrapperPass"
                         ? "inliner-wrapper"
                         : callbacks.getPassNameForClassName(className);
    if (pass.empty())
      pass = className;
    for (Value *function : scope.functions)
      if (function)
        observer.afterPass(pass, *cast<Function>(function));
    if (!scope.isModule)
      return;
    for (Function &function : module)
      observer.afterPass(pass, function);
    observer.afterModulePass(pass);
  };
  callbacks.registerBeforeNonSkippedPassCallback(
      [running](StringRef, Any unit) { running->push_back(scopeOf(unit)); });
  callbacks.registerAfterPassCallback(
      [finish](StringRef name, Any, const PreservedAnalyses &) { finish(name); });
  callbacks.registerAfterPassInvalidatedCallback(
      [finish](StringRef name, const PreservedAnalyses &) { finish(name); });
}

/// LLVM takes the level of a whole pipeline from its first pass. Where that fails, as in
/// `sroa,inline`, each element finds its own level.
Error parse(PassBuilder &builder, ModulePassManager &passes, ArrayRef<StringRef> elements) {
  Error whole = builder.parsePassPipeline(passes, join(elements, ","));
  if (!whole)
    return whole;
  consumeError(std::move(whole));
  passes = ModulePassManager();
  for (StringRef element : elements)
    if (Error error = builder.parsePassPipeline(passes, element))
      return error;
  return Error::success();
}

} // namespace

rust::String run_passes(Module &module, TargetMachine *machine,
                        rust::Slice<const rust::String> elements, Observer *observer) {
  PassInstrumentationCallbacks callbacks;
  OptNoneInstrumentation optnone(/*DebugLogging=*/false);
  optnone.registerCallbacks(callbacks);
  if (observer)
    observe(callbacks, module, *observer);

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(machine, PipelineTuningOptions(), std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  ModulePassManager passes;
  SmallVector<StringRef> texts;
  for (const rust::String &element : elements)
    texts.push_back(view(element));
  if (Error error = parse(builder, passes, texts))
    return toRust(toString(std::move(error)));
  passes.run(module, modules);
  return {};
}

rust::String print_pass_names() {
  std::string text;
  raw_string_ostream stream(text);
  PassBuilder().printPassNames(stream);
  return toRust(text);
}

} // namespace irlens
