// Answers the questions of `analysis/src/facts/questions.rs`.
#include "bridge.h"
#include "facts.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace irlens {
namespace {

json::Value answerValue(Analyses &analyses, const json::Object &query,
                        const DenseMap<const Value *, json::Object> &evolved) {
  const Tags &tags = analyses.tags;
  Value *value = tags.value(*query.get("subject"));
  auto line = query.get("subject")->getAsObject()->getInteger("Result");
  auto *own = dyn_cast_or_null<Instruction>(value);
  if (own && line != lineOf(*own))
    own = nullptr;
  Instruction *place = own ? own : line ? tags.place(*line) : &analyses.function.front().front();
  auto user = query.getInteger("user");
  if (user)
    place = tags.place(*user);
  BasicBlock *successor = nullptr;
  if (auto edge = query.getInteger("edge"); edge && place) {
    successor = place->getParent();
    place = tags.place(*edge);
  }
  if (!value || !place)
    return json::Object{{"gap", "Lost"}};
  json::Object facts = valueFacts(analyses, *value, {*place, successor});
  if (own && !user)
    facts["flags"] = provableFlags(analyses, *own);
  if (auto found = evolved.find(value); found != evolved.end() && !facts.get("gap"))
    facts["evolution"] = json::Object(found->second);
  return facts;
}

json::Array answerValues(Analyses &analyses, const json::Array &queries) {
  DenseSet<const Value *> wanted;
  for (const json::Value &query : queries)
    wanted.insert(analyses.tags.value(*query.getAsObject()->get("subject")));
  DenseMap<const Value *, json::Object> evolved;
  if (analyses.usesEvolution)
    evolved = evolutions(analyses, wanted);
  json::Array answers;
  for (const json::Value &query : queries)
    answers.push_back(answerValue(analyses, *query.getAsObject(), evolved));
  return answers;
}

json::Array answerLoops(Analyses &analyses, const json::Array &headers) {
  json::Array answers;
  struct Pending {
    size_t index;
    const Loop *loop;
    const Loop *parent;
  };
  SmallVector<Pending> inMemory;
  for (const json::Value &line : headers) {
    Instruction *terminator = analyses.tags.place(*line.getAsInteger());
    const Loop *loop = terminator ? analyses.loops().getLoopFor(terminator->getParent()) : nullptr;
    json::Object answer;
    if (loop && analyses.usesEvolution) {
      answer["count"] = tripCount(analyses, *loop);
      if (!analyses.evolution().hasLoopInvariantBackedgeTakenCount(loop) &&
          testsStackSlot(analyses, *loop))
        inMemory.push_back({answers.size(), loop, loop->getParentLoop()});
    }
    answers.push_back(std::move(answer));
  }
  if (!inMemory.empty())
    analyses.promote();
  for (auto [index, loop, parent] : inMemory)
    // A loop with several latches may have been split in two, and neither half is the loop.
    if (loop->getParentLoop() == parent)
      (*answers[index].getAsObject())["promoted"] = tripCount(analyses, *loop);
  return answers;
}

/// Marks `instruction` if that is right and makes it a recurrence, which is then returned.
const SCEV *tryDisjoint(Analyses &analyses, PossiblyDisjointInst &instruction) {
  ScalarEvolution &evolution = analyses.evolution();
  auto mark = [&](bool isDisjoint) {
    instruction.setIsDisjoint(isDisjoint);
    evolution.forgetValue(&instruction);
  };
  if (!isa<SCEVUnknown>(evolution.getSCEV(&instruction)) ||
      !operandsShareNoBits(analyses, instruction))
    return nullptr;
  mark(true);
  if (auto *recurrence = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&instruction)))
    return recurrence;
  mark(false);
  return nullptr;
}

} // namespace

extern "C" void irlens_examine(LLVMModuleRef module, LLVMTargetMachineRef machine, Bytes request,
                               Sink sink) {
  json::Value parsed = cantFail(json::parse(request.text()));
  const json::Object &wishes = *parsed.getAsObject();
  Analyses analyses(module, machine);
  analyses.usesEvolution = *wishes.getBoolean("uses_evolution");
  // The loops come last, as counting them may rewrite the function.
  json::Object answer{{"values", answerValues(analyses, *wishes.getArray("values"))}};
  answer["loops"] = answerLoops(analyses, *wishes.getArray("loops"));
  SinkStream(sink) << json::Value(std::move(answer));
}

extern "C" void irlens_hidden_recurrences(LLVMModuleRef module, LLVMTargetMachineRef machine,
                                          Sink sink) {
  Analyses analyses(module, machine);
  json::Array found;
  for (Instruction &instruction : instructions(analyses.function)) {
    auto *candidate = dyn_cast<PossiblyDisjointInst>(&instruction);
    if (!candidate || candidate->isDisjoint() || !candidate->getType()->isIntegerTy() ||
        isTooWide(*candidate->getType()) || !analyses.loops().getLoopFor(candidate->getParent()))
      continue;
    if (const SCEV *recurrence = tryDisjoint(analyses, *candidate))
      found.push_back(json::Array{lineOf(instruction), expression(analyses, recurrence)});
  }
  SinkStream(sink) << json::Value(std::move(found));
}

} // namespace irlens
