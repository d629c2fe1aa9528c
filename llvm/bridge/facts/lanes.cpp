#include "lanes.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace irlens {
namespace {

constexpr unsigned MAX_DEPTH = 200;
constexpr unsigned MAX_CONDITION_DEPTH = 6;
/// An index of this many bits is taken not to wrap from one lane to the next.
constexpr unsigned INDEX_BITS = 32;

enum class Axis { X, Y, Z, Lane };

std::optional<Axis> axisOf(const Value &value) {
  auto *call = dyn_cast<IntrinsicInst>(&value);
  switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::nvvm_read_ptx_sreg_tid_x:
  case Intrinsic::amdgcn_workitem_id_x:
    return Axis::X;
  case Intrinsic::nvvm_read_ptx_sreg_tid_y:
  case Intrinsic::amdgcn_workitem_id_y:
    return Axis::Y;
  case Intrinsic::nvvm_read_ptx_sreg_tid_z:
  case Intrinsic::amdgcn_workitem_id_z:
    return Axis::Z;
  case Intrinsic::nvvm_read_ptx_sreg_laneid:
    return Axis::Lane;
  default:
    return std::nullopt;
  }
}

/// The numbers in a string attribute such as `"nvvm.reqntid"="16,16"`.
SmallVector<uint64_t> numbers(const Function &function, StringRef key) {
  SmallVector<uint64_t> result;
  for (StringRef word : split(function.getFnAttribute(key).getValueAsString(), ','))
    if (uint64_t number; !word.trim().getAsInteger(10, number) && number > 0)
      result.push_back(number);
  return result;
}

/// How many low bits are zero in a uniform value.
unsigned lowZeros(const Lanes &lanes) {
  return std::min<unsigned>(lanes.zeros, countr_zero(uint64_t(lanes.own.front())));
}

template <class Combine> Lanes zipped(Lanes left, const Lanes &right, Combine combine) {
  for (auto [mine, other] : zip(left.own, right.own))
    mine = combine(uint64_t(mine), uint64_t(other));
  return left;
}

Lanes sum(const Lanes &left, const Lanes &right) {
  Lanes result = zipped(left, right, std::plus());
  result.zeros = std::min(left.zeros, right.zeros);
  return result;
}

std::optional<Lanes> product(Lanes left, Lanes right) {
  if (left.isExact() && (left.isUniform() || !right.isExact()))
    std::swap(left, right);
  bool isByConstant = right.isExact() && right.isUniform();
  if (!isByConstant && !(left.isExact() && right.isExact()))
    return std::nullopt;
  Lanes result = zipped(left, right, std::multiplies());
  if (!left.isExact())
    result.zeros = std::min(left.zeros + lowZeros(right), Lanes::EXACT - 1);
  return result;
}

Lanes zeroExtended(Lanes lanes, unsigned bits) {
  for (int64_t &own : lanes.own)
    own &= maskTrailingOnes<uint64_t>(bits);
  return lanes;
}

std::optional<Lanes> quotient(Lanes left, Lanes right, unsigned bits) {
  if (!right.isExact() || is_contained(right.own, 0))
    return std::nullopt;
  right = zeroExtended(right, bits);
  if (left.isExact())
    return zipped(zeroExtended(left, bits), right, std::divides());
  // The shared part must leave no remainder for the lanes' own parts to carry.
  uint64_t divisor = right.own.front();
  if (!right.isUniform() || !isPowerOf2_64(divisor) || Log2_64(divisor) > left.zeros ||
      *min_element(left.own) < 0)
    return std::nullopt;
  left.zeros -= Log2_64(divisor);
  return zipped(left, right, std::divides());
}

/// Runs an instruction in each lane.
std::optional<Lanes> folded(Instruction &instruction, ArrayRef<Lanes> operands) {
  Lanes result;
  for (size_t lane = 0; lane < operands.front().own.size(); ++lane) {
    SmallVector<Constant *> constants;
    for (auto [use, operand] : zip(instruction.operands(), operands))
      constants.push_back(ConstantInt::getSigned(use->getType(), operand.own[lane]));
    auto *value = dyn_cast_if_present<ConstantInt>(
        ConstantFoldInstOperands(&instruction, constants, instruction.getDataLayout()));
    if (!value)
      return std::nullopt;
    result.own.push_back(value->getSExtValue());
  }
  return result;
}

} // namespace

Warp::Warp(Analyses &analyses, unsigned width) : analyses(analyses), count(width) {
  readBlockShape();
  followBranches();
  if (!shape)
    inferBlockShape();
}

/// A block is no larger than a shared array that all its threads index by their coordinates.
void Warp::inferBlockShape() {
  std::array<uint64_t, 2> sizes{UINT32_MAX, UINT32_MAX};
  LaneMask all = maskTrailingOnes<uint64_t>(count);
  for (Instruction &instruction : instructions(analyses.function))
    if (Value *pointer = getLoadStorePointerOperand(&instruction);
        pointer && reaching(*instruction.getParent()) == all)
      narrowByIndices(*pointer, sizes);
  if (sizes[0] >= count || sizes[1] == UINT32_MAX)
    return;
  shape = sizes;
  inferredColumns = sizes[0];
  count = std::min<uint64_t>(count, sizes[0] * sizes[1]);
  assumesOneRow = false;
  known.clear();
  masks.clear();
  followBranches();
}

void Warp::narrowByIndices(Value &pointer, std::array<uint64_t, 2> &sizes) {
  using namespace PatternMatch;
  auto *array = dyn_cast<GlobalVariable>(getUnderlyingObject(&pointer));
  if (!array || array->getAddressSpace() != SHARED_SPACE)
    return;
  const DataLayout &layout = array->getDataLayout();
  for (auto *step = dyn_cast<GEPOperator>(&pointer); step;
       step = dyn_cast<GEPOperator>(step->getPointerOperand())) {
    unsigned bits = layout.getIndexTypeSizeInBits(step->getType());
    SmallMapVector<Value *, APInt, 4> scales;
    if (APInt offset(bits, 0); !step->collectOffset(layout, bits, scales, offset))
      return;
    for (auto &[index, scale] : scales) {
      Value *coordinate;
      match(index, m_ZExtOrSExtOrSelf(m_Value(coordinate)));
      std::optional<Axis> axis = axisOf(*coordinate);
      if (axis != Axis::X && axis != Axis::Y)
        continue;
      uint64_t &size = sizes[axis == Axis::Y];
      for (auto *rows = dyn_cast<ArrayType>(array->getValueType()); rows;
           rows = dyn_cast<ArrayType>(rows->getElementType()))
        if (rows->getNumElements() > 1 &&
            scale == layout.getTypeAllocSize(rows->getElementType()).getFixedValue())
          size = std::min(size, rows->getNumElements());
    }
  }
}

void Warp::readBlockShape() {
  Function &function = analyses.function;
  SmallVector<uint64_t> sizes = numbers(function, "nvvm.reqntid");
  if (MDNode *required = function.getMetadata("reqd_work_group_size"))
    for (const MDOperand &operand : required->operands())
      if (auto *size = mdconst::dyn_extract_or_null<ConstantInt>(operand); size && !size->isZero())
        sizes.push_back(size->getLimitedValue());
  auto limit = [&](ArrayRef<uint64_t> factors) {
    uint64_t threads = 1;
    for (uint64_t factor : factors)
      threads = SaturatingMultiply(threads, factor);
    if (!factors.empty())
      count = std::min<uint64_t>(count, threads);
  };
  limit(sizes);
  limit(numbers(function, "nvvm.maxntid"));
  limit(ArrayRef<uint64_t>(numbers(function, "amdgpu-flat-work-group-size")).take_back());
  if (!sizes.empty()) {
    shape = {sizes[0], sizes.size() > 1 ? sizes[1] : 1};
    return;
  }
  for (Instruction &instruction : instructions(function))
    if (axisOf(instruction) == Axis::X)
      limit(computeConstantRange(&instruction, false).getUnsignedMax().getZExtValue() + 1);
}

void Warp::followBranches() {
  auto &dominators = analyses.get<DominatorTreeAnalysis>();
  masks[&analyses.function.front()] = maskTrailingOnes<uint64_t>(count);
  for (DomTreeNode *node : drop_begin(depth_first(dominators.getRootNode()))) {
    BasicBlock *block = node->getBlock(), *above = node->getIDom()->getBlock();
    std::optional<LaneMask> mask = reaching(*above), taken = LaneMask().set();
    Instruction *end = above->getTerminator();
    auto *branch = dyn_cast<BranchInst>(end);
    bool isChosen = is_contained(successors(above), block) &&
                    dominators.dominates(BasicBlockEdge(above, block), block);
    if (isChosen && branch && branch->isConditional())
      taken = where(*branch->getCondition(), branch->getSuccessor(0) == block);
    else if (isa<SwitchInst>(end) && !analyses.isUniform(*end->getOperand(0)))
      taken = std::nullopt;
    if (mask && taken)
      masks[block] = *mask & *taken;
  }
}

std::optional<LaneMask> Warp::reaching(const BasicBlock &block) const {
  auto found = masks.find(&block);
  return found == masks.end() ? std::nullopt : std::optional(found->second);
}

std::optional<LaneMask> Warp::where(Value &condition, bool truth, unsigned depth) {
  using namespace PatternMatch;
  if (std::optional<Lanes> lanes = evaluate(condition); lanes && lanes->isExact()) {
    LaneMask mask;
    for (auto [lane, own] : enumerate(lanes->own))
      mask[lane] = (own != 0) == truth;
    return mask;
  } else if (lanes && lanes->isUniform()) {
    return LaneMask().set();
  }
  Value *left, *right;
  if (depth < MAX_CONDITION_DEPTH &&
      match(&condition, m_LogicalOp(m_Value(left), m_Value(right)))) {
    auto first = where(*left, truth, depth + 1), second = where(*right, truth, depth + 1);
    bool needsBoth = match(&condition, m_LogicalAnd()) == truth;
    if (first && second)
      return needsBoth ? *first & *second : *first | *second;
  }
  auto *comparison = dyn_cast<ICmpInst>(&condition);
  if (comparison && comparison->isRelational() && evaluate(*comparison->getOperand(0)) &&
      evaluate(*comparison->getOperand(1)))
    return LaneMask().set();
  return std::nullopt;
}

Lanes Warp::uniform(unsigned zeros) const {
  return {SmallVector<int64_t>(count, 0), std::min(zeros, Lanes::EXACT - 1)};
}

std::optional<Lanes> Warp::evaluate(Value &value, unsigned depth) {
  if (value.getType()->isIntOrPtrTy())
    return evaluate(*analyses.evolution().getSCEV(&value), depth);
  return analyses.isUniform(value) ? std::optional(uniform(0)) : std::nullopt;
}

std::optional<Lanes> Warp::evaluate(const SCEV &scev, unsigned depth) {
  if (auto found = known.find(&scev); found != known.end())
    return found->second;
  unsigned bits = analyses.evolution().getTypeSizeInBits(scev.getType());
  std::optional<Lanes> result;
  if (depth < MAX_DEPTH && bits <= 64)
    result = combine(scev, depth + 1);
  if (result) {
    for (int64_t &own : result->own)
      own = SignExtend64(own, bits);
    if (result->zeros >= bits)
      result->zeros = Lanes::EXACT;
  }
  return known[&scev] = result;
}

std::optional<Lanes> Warp::combine(const SCEV &scev, unsigned depth) {
  if (auto *constant = dyn_cast<SCEVConstant>(&scev))
    return Lanes{SmallVector<int64_t>(count, constant->getAPInt().getSExtValue())};
  if (auto *unknown = dyn_cast<SCEVUnknown>(&scev))
    return opaque(*unknown->getValue(), depth);
  SmallVector<Lanes, 2> operands;
  for (const SCEV *operand : scev.operands()) {
    std::optional<Lanes> lanes = evaluate(*operand, depth);
    if (!lanes)
      return std::nullopt;
    operands.push_back(std::move(*lanes));
  }
  if (operands.empty())
    return uniform(0);
  ScalarEvolution &evolution = analyses.evolution();
  unsigned bits = evolution.getTypeSizeInBits(scev.operands().front()->getType());
  std::optional<Lanes> result = operands.front();
  switch (scev.getSCEVType()) {
  case scPtrToInt:
  case scTruncate:
    break;
  case scZeroExtend:
  case scSignExtend:
    if (!result->isExact() && bits < INDEX_BITS)
      result = std::nullopt;
    else if (result->isExact() && isa<SCEVZeroExtendExpr>(scev))
      result = zeroExtended(*result, bits);
    break;
  case scAddExpr:
    for (const Lanes &term : drop_begin(operands))
      result = sum(*result, term);
    break;
  case scMulExpr:
    for (const Lanes &factor : drop_begin(operands))
      result = result ? product(*result, factor) : std::nullopt;
    break;
  case scUDivExpr:
    result = quotient(operands[0], operands[1], bits);
    break;
  case scAddRecExpr:
    // The lanes are on the same trip, so equal steps add to the shared part.
    for (const Lanes &step : drop_begin(operands))
      result = result && step.isUniform() ? std::optional(sum(*result, uniform(lowZeros(step))))
                                          : std::nullopt;
    break;
  default:
    result = std::nullopt;
  }
  if (!result && all_of(operands, [](const Lanes &lanes) { return lanes.isUniform(); }))
    return uniform(evolution.getMinTrailingZeros(&scev));
  return result;
}

std::optional<Lanes> Warp::opaque(Value &value, unsigned depth) {
  if (std::optional<Lanes> index = threadIndex(value))
    return index;
  ScalarEvolution &evolution = analyses.evolution();
  auto shared = [&] { return uniform(evolution.getMinTrailingZeros(evolution.getSCEV(&value))); };
  if (analyses.isUniform(value))
    return shared();
  auto *instruction = dyn_cast<Instruction>(&value);
  if (isa<AddrSpaceCastInst, FreezeInst>(value))
    return evaluate(*instruction->getOperand(0), depth);
  if (!isa<BinaryOperator, ICmpInst, SelectInst, CastInst>(value))
    return std::nullopt;
  SmallVector<Lanes, 3> operands;
  for (Value *operand : instruction->operands()) {
    std::optional<Lanes> lanes = evaluate(*operand, depth);
    if (!lanes)
      return std::nullopt;
    operands.push_back(std::move(*lanes));
  }
  auto isInteger = [](Value *operand) { return operand->getType()->isIntegerTy(); };
  if (all_of(operands, [](const Lanes &lanes) { return lanes.isExact(); }) &&
      all_of(instruction->operands(), isInteger))
    return folded(*instruction, operands);
  if (all_of(operands, [](const Lanes &lanes) { return lanes.isUniform(); }))
    return shared();
  return std::nullopt;
}

std::optional<Lanes> Warp::threadIndex(const Value &value) {
  std::optional<Axis> axis = axisOf(value);
  if (!axis)
    return std::nullopt;
  if (!shape && (axis == Axis::Y || axis == Axis::Z)) {
    assumesOneRow = true;
    return uniform(0);
  }
  auto [columns, rows] = shape.value_or(std::array<uint64_t, 2>{count, 1});
  Lanes result;
  for (uint64_t lane = 0; lane < count; ++lane)
    result.own.push_back(axis == Axis::X   ? lane % columns
                         : axis == Axis::Y ? lane / columns % rows
                         : axis == Axis::Z ? lane / columns / rows
                                           : lane);
  return result;
}

} // namespace irlens
