// What LLVM's analyses know about one value at one place, and the flags that follow from it.
#include "facts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/Support/KnownFPClass.h>

using namespace llvm;

namespace irlens {
namespace {

constexpr unsigned MAX_LANES = 64;

/// A `0`, `1` or `?` for each bit, from the highest.
std::string pattern(const KnownBits &known) {
  std::string text;
  for (unsigned bit = known.getBitWidth(); bit-- > 0;)
    text += known.Zero[bit] ? '0' : known.One[bit] ? '1' : '?';
  return text;
}

json::Value bounds(const ConstantRange &range, bool isSigned) {
  if (range.isEmptySet())
    return nullptr;
  APInt least = isSigned ? range.getSignedMin() : range.getUnsignedMin();
  APInt most = isSigned ? range.getSignedMax() : range.getUnsignedMax();
  if (most + 1 == least)
    return nullptr;
  return json::Object{{"least", toString(least, 10, isSigned)},
                      {"most", toString(most, 10, isSigned)}};
}

/// The unsigned or signed range, from every analysis that has one.
ConstantRange rangeOf(Analyses &analyses, Value &value, Viewpoint viewpoint, bool isSigned) {
  Instruction &place = viewpoint.place;
  SimplifyQuery query = analyses.query(place);
  auto range = ConstantRange::fromKnownBits(knownBits(value, query), isSigned);
  auto narrow = [&](const ConstantRange &other) {
    range = range.intersectWith(other, isSigned ? ConstantRange::Signed : ConstantRange::Unsigned);
  };
  narrow(computeConstantRange(&value, isSigned, true, query.AC, &place, query.DT));
  auto &lazy = analyses.get<LazyValueAnalysis>();
  narrow(lazy.getConstantRange(&value, &place, /*UndefAllowed=*/false));
  // LLVM's range on an edge takes `undef` for whatever suits it.
  if (viewpoint.successor && isGuaranteedNotToBeUndef(&value, query.AC, &place, query.DT))
    narrow(lazy.getConstantRangeOnEdge(&value, place.getParent(), viewpoint.successor, &place));
  if (analyses.usesEvolution && value.getType()->isIntegerTy()) {
    ScalarEvolution &evolution = analyses.evolution();
    const SCEV *scev = evolution.getSCEV(&value);
    const Loop *loop = analyses.loops().getLoopFor(place.getParent());
    for (const SCEV *form : {scev, evolution.getSCEVAtScope(scev, loop)}) {
      narrow(evolution.getUnsignedRange(form));
      narrow(evolution.getSignedRange(form));
    }
  }
  return range;
}

/// Whether LLVM's analyses may be wrong about `value` at the place of `query`.
bool restsOnUndef(Analyses &analyses, const Value &value, const SimplifyQuery &query) {
  return analyses.undef.reusesUndef(value) &&
         !isGuaranteedNotToBeUndef(&value, query.AC, query.CxtI, query.DT);
}

/// The range that holds whatever each use of `undef` sees.
ConstantRange certainRange(Analyses &analyses, Value &value, Viewpoint viewpoint, bool isSigned) {
  SimplifyQuery query = analyses.query(viewpoint.place);
  if (!restsOnUndef(analyses, value, query))
    return rangeOf(analyses, value, viewpoint, isSigned);
  return ConstantRange::fromKnownBits(analyses.undef.certainBits(value, query), isSigned);
}

json::Value demandedBits(Analyses &analyses, Value &value) {
  auto &demand = analyses.get<DemandedBitsAnalysis>();
  APInt demanded = APInt::getZero(value.getType()->getScalarSizeInBits());
  if (auto *instruction = dyn_cast<Instruction>(&value)) {
    if (!demand.isInstructionDead(instruction))
      demanded = demand.getDemandedBits(instruction);
  } else if (isa<Argument>(value)) {
    for (Use &use : value.uses())
      // LLVM can only be asked about an integer's operands.
      demanded |=
          use.getUser()->getType()->isIntOrIntVectorTy() ? demand.getDemandedBits(&use) : ~demanded;
  } else {
    return nullptr;
  }
  if (demanded.isAllOnes())
    return nullptr;
  return pattern(KnownBits::makeConstant(demanded));
}

/// The known bits of each lane of a vector, if some lane has more than they all share.
json::Array laneBits(const Value &value, const SimplifyQuery &query, const KnownBits &shared) {
  auto *vector = dyn_cast<FixedVectorType>(value.getType());
  unsigned count = vector && vector->getNumElements() <= MAX_LANES ? vector->getNumElements() : 0;
  json::Array lanes;
  bool saysMore = false;
  for (unsigned lane = 0; lane < count; ++lane) {
    KnownBits known = computeKnownBits(&value, APInt::getOneBitSet(count, lane), query);
    known = known.unionWith(shared);
    if (known.hasConflict())
      known = shared;
    saysMore |= known != shared;
    lanes.push_back(pattern(known));
  }
  return saysMore ? lanes : json::Array();
}

void addBits(const Value &value, const SimplifyQuery &query, json::Object &facts) {
  KnownBits known = knownBits(value, query);
  // At the last depth that LLVM visits, it sees the instruction and none of its operands.
  KnownBits evident = knownBits(value, SimplifyQuery(query.DL), MaxAnalysisRecursionDepth - 1);
  facts["bits"] = pattern(known);
  facts["lane_bits"] = laneBits(value, query, known);
  facts["has_hidden_bits"] = known != evident;
  // These users take their bits from their operands', which are then one level down.
  if (query.CxtI == &value || isa<BinaryOperator, CastInst, SelectInst>(query.CxtI))
    if (KnownBits shallow = knownBits(value, query, 1); shallow != known)
      facts["bits_as_operand"] = pattern(shallow);
  facts["is_non_zero"] = isKnownNonZero(&value, query);
}

void addInteger(Analyses &analyses, Value &value, Viewpoint viewpoint, json::Object &facts) {
  SimplifyQuery query = analyses.query(viewpoint.place);
  for (bool isSigned : {false, true}) {
    ConstantRange range = rangeOf(analyses, value, viewpoint, isSigned);
    facts[isSigned ? "signed" : "unsigned"] = bounds(range, isSigned);
    if (restsOnUndef(analyses, value, query) &&
        !range.contains(certainRange(analyses, value, viewpoint, isSigned)))
      facts["assumes_no_undef"] = true;
  }
  facts["sign_bits"] = ComputeNumSignBits(&value, query.DL, query.AC, query.CxtI, query.DT);
  facts["is_power_of_two"] = isKnownToBeAPowerOfTwo(&value, /*OrZero=*/false, query);
  facts["demanded"] = demandedBits(analyses, value);
}

bool isReachable(Analyses &analyses, const Instruction &place) {
  return analyses.get<DominatorTreeAnalysis>().isReachableFromEntry(place.getParent());
}

bool cannotWrap(Analyses &analyses, BinaryOperator &operation, bool isSigned) {
  Value *left = operation.getOperand(0), *right = operation.getOperand(1);
  ConstantRange lefts = certainRange(analyses, *left, {operation}, isSigned);
  ConstantRange rights = certainRange(analyses, *right, {operation}, isSigned);
  if (lefts.isEmptySet() || rights.isEmptySet())
    return false;
  unsigned kind = isSigned ? OverflowingBinaryOperator::NoSignedWrap
                           : OverflowingBinaryOperator::NoUnsignedWrap;
  if (ConstantRange::makeGuaranteedNoWrapRegion(operation.getOpcode(), rights, kind)
          .contains(lefts))
    return true;
  if (analyses.undef.reusesUndef(operation))
    return false;
  // These also know relations between the operands, such as `a - (a & b)`.
  SimplifyQuery query = analyses.query(operation);
  auto never = [](OverflowResult result) { return result == OverflowResult::NeverOverflows; };
  switch (operation.getOpcode()) {
  case Instruction::Add:
    return never(isSigned ? computeOverflowForSignedAdd(left, right, query)
                          : computeOverflowForUnsignedAdd(left, right, query));
  case Instruction::Sub:
    return never(isSigned ? computeOverflowForSignedSub(left, right, query)
                          : computeOverflowForUnsignedSub(left, right, query));
  case Instruction::Mul:
    return never(isSigned ? computeOverflowForSignedMul(left, right, query)
                          : computeOverflowForUnsignedMul(left, right, query));
  default:
    return false;
  }
}

/// The bits that any analysis knows to be zero, whatever each use of `undef` sees.
APInt zeros(Analyses &analyses, Value &value, Instruction &place) {
  SimplifyQuery query = analyses.query(place);
  if (restsOnUndef(analyses, value, query))
    return analyses.undef.certainBits(value, query).Zero;
  APInt zeros = knownBits(value, query).Zero;
  zeros |= rangeOf(analyses, value, {place}, false).toKnownBits().Zero;
  if (analyses.usesEvolution && value.getType()->isIntegerTy()) {
    ScalarEvolution &evolution = analyses.evolution();
    zeros.setLowBits(evolution.getMinTrailingZeros(evolution.getSCEV(&value)));
  }
  return zeros;
}

/// Whether a shift to the right or a division drops only zeros.
bool isExact(Analyses &analyses, Instruction &instruction) {
  Value &left = *instruction.getOperand(0), &right = *instruction.getOperand(1);
  unsigned lowZeros = zeros(analyses, left, instruction).countr_one();
  ConstantRange rights = certainRange(analyses, right, {instruction}, false);
  if (instruction.isShift())
    return !rights.isEmptySet() && rights.getUnsignedMax().ule(lowZeros);
  const APInt *divisor = rights.getSingleElement();
  return divisor && divisor->isPowerOf2() && divisor->logBase2() <= lowZeros;
}

bool hasSameSigns(Analyses &analyses, ICmpInst &comparison) {
  auto range = [&](unsigned operand) {
    return certainRange(analyses, *comparison.getOperand(operand), {comparison}, true);
  };
  ConstantRange both = range(0).unionWith(range(1), ConstantRange::Signed);
  return !both.isEmptySet() && (both.isAllNonNegative() || both.isAllNegative());
}

/// Whether each index moves forward, and all of them together stay in an object of known size.
bool staysInBounds(Analyses &analyses, GetElementPtrInst &step) {
  const DataLayout &layout = step.getDataLayout();
  unsigned bits = layout.getIndexTypeSizeInBits(step.getType());
  APInt end(bits, 0);
  const Value *base =
      step.getPointerOperand()->stripAndAccumulateInBoundsConstantOffsets(layout, end);
  bool canBeNull = false, canBeFreed = false;
  uint64_t size = base->getPointerDereferenceableBytes(layout, canBeNull, canBeFreed);
  if (size == 0 || canBeNull || base->getType() != step.getType() || end.isNegative())
    return false;
  for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index) {
    Value &operand = *index.getOperand();
    if (isTooWide(*operand.getType()))
      return false;
    ConstantRange range = certainRange(analyses, operand, {step}, true);
    if (range.isEmptySet() || !range.isAllNonNegative() || range.getActiveBits() >= bits)
      return false;
    APInt most = range.getUnsignedMax().zextOrTrunc(bits);
    StructType *structure = index.getStructTypeOrNull();
    TypeSize bytes = structure
                         ? layout.getStructLayout(structure)->getElementOffset(most.getZExtValue())
                         : index.getSequentialElementStride(layout);
    if (bytes.isScalable() || !isUIntN(bits, bytes))
      return false;
    end = end.uadd_sat(structure ? APInt(bits, bytes) : most.umul_sat(APInt(bits, bytes)));
  }
  return end.isNonNegative() && end.ule(size);
}

} // namespace

json::Object noFacts() {
  return json::Object{
      {"has_hidden_bits", false}, {"assumes_no_undef", false}, {"is_non_zero", false},
      {"is_power_of_two", false}, {"is_never_poison", false},  {"is_never_undef", false},
      {"excluded_classes", 0},    {"flags", json::Array()},    {"lane_bits", json::Array()}};
}

json::Object valueFacts(Analyses &analyses, Value &value, Viewpoint viewpoint) {
  Type &type = *value.getType();
  SimplifyQuery query = analyses.query(viewpoint.place);
  json::Object facts = noFacts();
  bool hasBits = type.isIntOrIntVectorTy() || type.isPtrOrPtrVectorTy();
  if (isTooWide(type)) {
    facts["skip_reason"] = "TooWide";
    return facts;
  }
  if (!isReachable(analyses, viewpoint.place)) {
    facts["skip_reason"] = "Unreachable";
    if (hasBits)
      facts["bits"] = std::string(query.DL.getTypeSizeInBits(type.getScalarType()), '?');
    return facts;
  }
  if (hasBits)
    addBits(value, query, facts);
  if (type.isIntOrIntVectorTy())
    addInteger(analyses, value, viewpoint, facts);
  if (type.isFPOrFPVectorTy())
    facts["excluded_classes"] =
        unsigned(~computeKnownFPClass(&value, fcAllFlags, query).KnownFPClasses & fcAllFlags);
  facts["is_never_poison"] = isGuaranteedNotToBePoison(&value, query.AC, query.CxtI, query.DT);
  facts["is_never_undef"] = isGuaranteedNotToBeUndef(&value, query.AC, query.CxtI, query.DT);
  if (analyses.get<TargetIRAnalysis>().hasBranchDivergence(&analyses.function)) {
    auto isDivergent = [&](Use &use) { return use == &value && analyses.isDivergent(use); };
    facts["is_uniform"] =
        analyses.isUniform(value) && none_of(viewpoint.place.operands(), isDivergent);
  }
  return facts;
}

bool operandsShareNoBits(Analyses &analyses, Instruction &instruction) {
  Value &left = *instruction.getOperand(0), &right = *instruction.getOperand(1);
  if (!analyses.undef.reusesUndef(instruction) &&
      haveNoCommonBitsSet(&left, &right, analyses.query(instruction)))
    return true;
  return (zeros(analyses, left, instruction) | zeros(analyses, right, instruction)).isAllOnes();
}

json::Array provableFlags(Analyses &analyses, Instruction &instruction) {
  json::Array flags;
  auto add = [&](StringRef flag, bool holds) {
    if (holds)
      flags.push_back(flag);
  };
  if (!isa<BinaryOperator, CastInst, ICmpInst, GetElementPtrInst>(instruction) ||
      !isReachable(analyses, instruction))
    return flags;
  Value &first = *instruction.getOperand(0);
  if (isTooWide(*first.getType()))
    return flags;
  auto range = [&](bool isSigned) {
    return certainRange(analyses, first, {instruction}, isSigned);
  };
  if (isa<PossiblyDisjointInst>(instruction)) {
    add("disjoint", operandsShareNoBits(analyses, instruction));
  } else if (isa<PossiblyNonNegInst>(instruction)) {
    add("nneg", range(true).isAllNonNegative());
  } else if (isa<PossiblyExactOperator>(instruction)) {
    add("exact", isExact(analyses, instruction));
  } else if (auto *comparison = dyn_cast<ICmpInst>(&instruction)) {
    // The flag tells nothing new about an equality.
    add("samesign", comparison->isRelational() && first.getType()->isIntOrIntVectorTy() &&
                        hasSameSigns(analyses, *comparison));
  } else if (auto *step = dyn_cast<GetElementPtrInst>(&instruction)) {
    add("inbounds", step->getType()->isPointerTy() && staysInBounds(analyses, *step));
  } else if (isa<TruncInst>(instruction)) {
    unsigned width = instruction.getType()->getScalarSizeInBits();
    add("nuw", range(false).getActiveBits() <= width);
    add("nsw", range(true).getMinSignedBits() <= width);
  } else if (isa<OverflowingBinaryOperator>(instruction)) {
    add("nuw", cannotWrap(analyses, cast<BinaryOperator>(instruction), false));
    add("nsw", cannotWrap(analyses, cast<BinaryOperator>(instruction), true));
  }
  return flags;
}

} // namespace irlens
