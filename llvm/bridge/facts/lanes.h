// The value that each lane of a GPU's first warp has, as far as that differs between the lanes.
#pragma once

#include "analyses.h"

#include <bitset>

namespace irlens {

/// An integer or an address, as a part that the lanes share and a known part for each.
struct Lanes {
  /// The value of `zeros` where there is no shared part.
  static constexpr unsigned EXACT = 64;

  /// Each lane's own part, sign-extended.
  llvm::SmallVector<int64_t> own;
  /// How many low bits of the shared part are zero.
  unsigned zeros = EXACT;

  bool isExact() const { return zeros == EXACT; }
  bool isUniform() const { return llvm::all_equal(own); }
};

/// Both GPUs number these address spaces alike.
constexpr unsigned GLOBAL_SPACE = 1, SHARED_SPACE = 3;

using LaneMask = std::bitset<64>;

class Warp {
public:
  /// `width` is the number of lanes in a whole warp.
  Warp(Analyses &analyses, unsigned width);

  /// Nothing, if the lanes differ by amounts that are not known.
  std::optional<Lanes> evaluate(llvm::Value &value) { return evaluate(value, 0); }

  /// The lanes that get to `block`, unless that depends on their data.
  std::optional<LaneMask> reaching(const llvm::BasicBlock &block) const;

  /// The lanes in which `condition` has the value `truth`, unless that depends on their data. A
  /// bounds check is taken to pass.
  std::optional<LaneMask> where(llvm::Value &condition, bool truth, unsigned depth = 0);

  /// Whether a value was asked for that rests on a warp's lying in one row of its block.
  bool assumesOneRow = false;
  /// The block's size in x, if only the bounds of a shared array tell it. Otherwise 0.
  unsigned inferredColumns = 0;

private:
  std::optional<Lanes> evaluate(llvm::Value &value, unsigned depth);
  std::optional<Lanes> evaluate(const llvm::SCEV &scev, unsigned depth);
  std::optional<Lanes> combine(const llvm::SCEV &scev, unsigned depth);
  std::optional<Lanes> opaque(llvm::Value &value, unsigned depth);
  std::optional<Lanes> threadIndex(const llvm::Value &value);
  Lanes uniform(unsigned zeros) const;
  void readBlockShape();
  void followBranches();
  void inferBlockShape();
  void narrowByIndices(llvm::Value &pointer, std::array<uint64_t, 2> &sizes);

  Analyses &analyses;
  /// The number of lanes that the first warp has.
  unsigned count;
  /// The block's size in x and y, if it is known.
  std::optional<std::array<uint64_t, 2>> shape;
  llvm::DenseMap<const llvm::SCEV *, std::optional<Lanes>> known;
  llvm::DenseMap<const llvm::BasicBlock *, LaneMask> masks;
};

} // namespace irlens
