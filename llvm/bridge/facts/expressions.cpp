// SCEV's expressions as trees. `SCEV::print` is not used: its output can be exponential.
#include "facts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace irlens {
namespace {

constexpr unsigned MAX_NODES = 160;
constexpr unsigned MAX_DEPTH = 24;
constexpr size_t MAX_LEAF_LENGTH = 200;

template <class Print> std::string printed(Print print) {
  std::string text;
  raw_string_ostream stream(text);
  print(stream);
  return text.size() > MAX_LEAF_LENGTH ? text.substr(0, MAX_LEAF_LENGTH) + "…" : text;
}

std::string name(const Type &type) {
  return printed([&](raw_ostream &stream) { stream << type; });
}

StringRef operatorName(SCEVTypes kind) {
  switch (kind) {
  case scTruncate:
    return "trunc";
  case scZeroExtend:
    return "zext";
  case scSignExtend:
    return "sext";
  case scPtrToInt:
    return "ptrtoint";
  case scAddExpr:
    return "+";
  case scMulExpr:
    return "*";
  case scUDivExpr:
    return "/u";
  case scUMaxExpr:
    return "umax";
  case scSMaxExpr:
    return "smax";
  case scUMinExpr:
    return "umin";
  case scSMinExpr:
    return "smin";
  case scSequentialUMinExpr:
    return "umin_seq";
  default:
    return "?";
  }
}

json::Object wrapFlags(const SCEV &scev) {
  auto flags = SCEV::FlagAnyWrap;
  if (isa<SCEVAddExpr, SCEVMulExpr, SCEVAddRecExpr>(scev))
    flags = cast<SCEVNAryExpr>(scev).getNoWrapFlags();
  return json::Object{{"nuw", (flags & SCEV::FlagNUW) != 0},
                      {"nsw", (flags & SCEV::FlagNSW) != 0},
                      {"nw", (flags & SCEV::FlagNW) != 0 && isa<SCEVAddRecExpr>(scev)}};
}

struct Walk {
  Analyses &analyses;
  unsigned nodes = 0;

  json::Value tree(const SCEV &scev, unsigned depth) {
    ++nodes;
    if (auto *constant = dyn_cast<SCEVConstant>(&scev))
      return leaf(analyses, *constant->getValue());
    if (auto *unknown = dyn_cast<SCEVUnknown>(&scev))
      return leaf(analyses, *unknown->getValue());
    if (isa<SCEVVScale>(scev))
      return json::Object{{"Text", "vscale"}};
    if (depth > MAX_DEPTH || nodes > MAX_NODES)
      return "Elided";
    if (auto *conversion = dyn_cast<SCEVCastExpr>(&scev))
      return variant("Cast", json::Object{{"operator", operatorName(scev.getSCEVType())},
                                          {"from", name(*conversion->getOperand()->getType())},
                                          {"to", name(*scev.getType())},
                                          {"operand", tree(*conversion->getOperand(), depth + 1)}});
    json::Object fields{{"operands", operands(scev, depth + 1)}, {"wrap", wrapFlags(scev)}};
    if (auto *recurrence = dyn_cast<SCEVAddRecExpr>(&scev)) {
      fields["header"] = analyses.headerLine(*recurrence->getLoop());
      return variant("Recurrence", std::move(fields));
    }
    fields["operator"] = operatorName(scev.getSCEVType());
    return variant("Operation", std::move(fields));
  }

  json::Array operands(const SCEV &scev, unsigned depth) {
    json::Array trees;
    for (const SCEV *operand : scev.operands()) {
      if (nodes > MAX_NODES) {
        trees.push_back("Elided");
        break;
      }
      trees.push_back(tree(*operand, depth));
    }
    return trees;
  }

  static json::Value variant(StringRef name, json::Object fields) {
    return json::Object{{name, std::move(fields)}};
  }
};

/// SCEV's exit value is of the last trip, which may leave before it comes to `instruction`.
bool runsInLastTrip(Analyses &analyses, const Instruction &instruction, const Loop &loop) {
  SmallVector<BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  auto &dominators = analyses.get<DominatorTreeAnalysis>();
  return all_of(exits,
                [&](auto *exit) { return dominators.dominates(instruction.getParent(), exit); });
}

/// Makes the queries of `print<scalar-evolution>`, in its order.
json::Object evolve(Analyses &analyses, Instruction &instruction, bool isWanted) {
  ScalarEvolution &evolution = analyses.evolution();
  const Loop *loop = analyses.loops().getLoopFor(instruction.getParent());
  json::Object facts;
  auto note = [&](StringRef key, const SCEV *scev) {
    if (isWanted)
      facts[key] = expression(analyses, scev);
    evolution.getUnsignedRange(scev);
    evolution.getSignedRange(scev);
  };
  const SCEV *scev = evolution.getSCEV(&instruction);
  note("expression", scev);
  if (const SCEV *here = evolution.getSCEVAtScope(scev, loop); here != scev)
    note("here", here);
  if (!loop)
    return facts;
  const SCEV *last = evolution.getSCEVAtScope(scev, loop->getParentLoop());
  if (isWanted && evolution.isLoopInvariant(last, loop) && !evolution.isLoopInvariant(scev, loop) &&
      runsInLastTrip(analyses, instruction, *loop))
    facts["last"] = expression(analyses, last);
  return facts;
}

} // namespace

json::Value expression(Analyses &analyses, const SCEV *scev) {
  return isa<SCEVCouldNotCompute>(scev) ? nullptr : Walk{analyses}.tree(*scev, 0);
}

json::Value leaf(Analyses &analyses, const Value &value) {
  if (json::Value tagged = analyses.tags.identify(value); !tagged.getAsNull())
    return json::Object{{"Value", std::move(tagged)}};
  if (!isa<Constant>(value) && !value.hasName())
    return "Elided";
  auto text = printed([&](raw_ostream &stream) { value.printAsOperand(stream, false); });
  return json::Object{{"Text", std::move(text)}};
}

// SCEV learns wrap flags as it is asked, so what it says of one value depends on what was asked
// before. Going through the whole function makes the result the same whichever values are wanted.
DenseMap<const Value *, json::Object> evolutions(Analyses &analyses,
                                                 const DenseSet<const Value *> &wanted) {
  DenseMap<const Value *, json::Object> found;
  for (Instruction &instruction : instructions(analyses.function)) {
    Type &type = *instruction.getType();
    if (!type.isIntOrPtrTy() || isTooWide(type) || isa<CmpInst>(instruction))
      continue;
    json::Object facts = evolve(analyses, instruction, wanted.contains(&instruction));
    if (!facts.empty())
      found[&instruction] = std::move(facts);
  }
  return found;
}

} // namespace irlens
