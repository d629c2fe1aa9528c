// The requests of `analysis/protocol/src/facts.rs`.
#include "convert.h"
#include "facts.h"
#include "irlens-llvm/src/facts.rs.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace irlens {
namespace {

Value *valueOf(Analyses &analyses, const ValueQuery &query) {
  if (!query.is_argument)
    return analyses.tags.result(query.number);
  Function &function = analyses.function;
  return query.number < function.arg_size() ? function.getArg(query.number) : nullptr;
}

json::Value valueResponse(Analyses &analyses, const ValueQuery &query,
                          const DenseMap<const Value *, json::Object> &evolved) {
  const Tags &tags = analyses.tags;
  Value *value = valueOf(analyses, query);
  auto *own = dyn_cast_or_null<Instruction>(value);
  if (own && query.number != lineOf(*own))
    own = nullptr;
  Instruction *place = own                 ? own
                       : query.is_argument ? &analyses.function.front().front()
                                           : tags.place(query.number);
  if (query.user)
    place = tags.place(query.user);
  BasicBlock *successor = nullptr;
  if (query.edge && place) {
    successor = place->getParent();
    place = tags.place(query.edge);
  }
  if (!value || !place) {
    json::Object facts = noFacts();
    facts["skip_reason"] = "Lost";
    return facts;
  }
  json::Object facts = valueFacts(analyses, *value, {*place, successor});
  if (own && !query.user)
    facts["flags"] = provableFlags(analyses, *own);
  if (auto found = evolved.find(value); found != evolved.end() && !facts.get("skip_reason"))
    facts["evolution"] = json::Object(found->second);
  return facts;
}

json::Array valueResponses(Analyses &analyses, const rust::Vec<ValueQuery> &queries) {
  DenseSet<const Value *> wanted;
  for (const ValueQuery &query : queries)
    wanted.insert(valueOf(analyses, query));
  DenseMap<const Value *, json::Object> evolved;
  if (analyses.usesEvolution)
    evolved = evolutions(analyses, wanted);
  json::Array responses;
  for (const ValueQuery &query : queries)
    responses.push_back(valueResponse(analyses, query, evolved));
  return responses;
}

json::Array loopResponses(Analyses &analyses, const rust::Vec<uint32_t> &headers) {
  json::Array responses;
  struct Pending {
    size_t index;
    const Loop *loop;
    const Loop *parent;
  };
  SmallVector<Pending> inMemory;
  for (uint32_t line : headers) {
    Instruction *terminator = analyses.tags.place(line);
    const Loop *loop = terminator ? analyses.loops().getLoopFor(terminator->getParent()) : nullptr;
    json::Object response;
    if (loop && analyses.usesEvolution) {
      response["count"] = tripCount(analyses, *loop);
      if (!analyses.evolution().hasLoopInvariantBackedgeTakenCount(loop) &&
          testsStackSlot(analyses, *loop))
        inMemory.push_back({responses.size(), loop, loop->getParentLoop()});
    }
    responses.push_back(std::move(response));
  }
  if (!inMemory.empty())
    analyses.promote();
  for (auto [index, loop, parent] : inMemory)
    // A loop with several latches may have been split in two, and neither half is the loop.
    if (loop->getParentLoop() == parent)
      (*responses[index].getAsObject())["promoted"] = tripCount(analyses, *loop);
  return responses;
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

rust::String serialized(const json::Value &value) {
  std::string text;
  raw_string_ostream(text) << value;
  return toRust(text);
}

} // namespace

rust::String facts_json(Module &module, TargetMachine *machine, const FactsQuery &query) {
  Analyses analyses(module, machine);
  analyses.usesEvolution = query.uses_evolution;
  // The loops come last, as counting them may rewrite the function.
  json::Object response{{"values", valueResponses(analyses, query.values)}};
  response["loops"] = loopResponses(analyses, query.loops);
  return serialized(std::move(response));
}

rust::String hidden_recurrences_json(Module &module, TargetMachine *machine) {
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
  return serialized(std::move(found));
}

} // namespace irlens
