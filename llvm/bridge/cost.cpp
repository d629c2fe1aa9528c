// What a function's finished code costs, loop by loop, by the CPU's scheduling model.
#include "codegen.h"
#include "irlens-llvm/src/cost.rs.h"
#include "profile.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSchedule.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace irlens {
namespace {

/// How many trips pass before a chain of dependencies is timed, and for how many it is timed.
constexpr unsigned TRIPS = 8;

/// The cycles a trip that values which depend on the previous trip allow, with unlimited units.
double recurrenceCycles(const TargetSchedModel &model, ArrayRef<const MachineInstr *> trip) {
  struct Write {
    const MachineInstr *by;
    unsigned operand;
    unsigned start;
  };
  const TargetRegisterInfo &registers = *model.getSubtargetInfo()->getRegisterInfo();
  DenseMap<unsigned, Write> writes;
  unsigned latest = 0;
  auto run = [&](const MachineInstr &instruction) {
    unsigned start = 0;
    for (const MachineOperand &use : instruction.all_uses())
      if (use.getReg().isPhysical() && use.readsReg())
        for (MCRegUnit unit : registers.regunits(use.getReg()))
          if (auto found = writes.find(unsigned(unit)); found != writes.end()) {
            auto [by, operand, started] = found->second;
            unsigned delay =
                model.computeOperandLatency(by, operand, &instruction, use.getOperandNo());
            start = std::max(start, started + delay);
          }
    for (const MachineOperand &result : instruction.all_defs())
      if (result.getReg().isPhysical())
        for (MCRegUnit unit : registers.regunits(result.getReg()))
          writes[unsigned(unit)] = {&instruction, result.getOperandNo(), start};
    latest = std::max(latest, start);
  };
  auto runTrips = [&] {
    for (unsigned count = 0; count < TRIPS; ++count)
      for_each(make_pointee_range(trip), run);
    return latest;
  };
  unsigned warm = runTrips();
  return double(runTrips() - warm) / TRIPS;
}

class RegionMeter {
public:
  /// An instruction counts as the micro-operations of `peer`, where those are more.
  RegionMeter(const TargetSchedModel &model, const TargetSchedModel &peer)
      : model(model), peer(peer), busy(model.getNumProcResourceKinds()) {}

  void add(const MachineInstr &instruction, double weight) {
    if (instruction.isMetaInstruction() || instruction.isBundle())
      return;
    if (unsigned line = lineOf(instruction))
      cost.lines.push_back(line);
    cost.size += 1;
    cost.instructions += weight;
    if (instruction.isCall(MachineInstr::IgnoreBundle))
      cost.calls += weight;
    else
      cost.accesses += weight * (instruction.mayLoad(MachineInstr::IgnoreBundle) +
                                 instruction.mayStore(MachineInstr::IgnoreBundle));
    const MCSchedClassDesc *schedule =
        model.hasInstrSchedModel() ? model.resolveSchedClass(&instruction) : nullptr;
    if (!schedule || !schedule->isValid()) {
      cost.micro_operations += weight;
      return;
    }
    cost.micro_operations +=
        weight * std::max<unsigned>(schedule->NumMicroOps, peer.getNumMicroOps(&instruction));
    for (const MCWriteProcResEntry &use :
         make_range(model.getWriteProcResBegin(schedule), model.getWriteProcResEnd(schedule)))
      busy[use.ProcResourceIdx] += weight * (use.ReleaseAtCycle - use.AcquireAtCycle);
    if (weight > 0.5)
      usualPath.push_back(&instruction);
  }

  /// The cycles are set by the decoder, by the busiest unit or by a recurrence.
  RegionCost finish(const MachineRegion &region) {
    cost.frequency = region.frequency;
    cost.cycles = cost.micro_operations / model.getIssueWidth();
    for (unsigned unit = 1; unit < busy.size(); ++unit)
      cost.cycles = std::max(cost.cycles, busy[unit] / model.getProcResource(unit)->NumUnits);
    if (region.loop && region.loop->isInnermost())
      cost.cycles = std::max(cost.cycles, recurrenceCycles(model, usualPath));
    return std::move(cost);
  }

private:
  const TargetSchedModel &model, &peer;
  /// For each kind of unit, the cycles for which one is taken.
  std::vector<double> busy;
  std::vector<const MachineInstr *> usualPath;
  RegionCost cost{};
};

/// The CPUs that stand for x86 in code that is tuned for none: the one whose model clang uses for
/// that, and one of AMD's, on which some instructions take many more micro-operations.
struct GenericX86 {
  GenericX86(Module &module, TargetMachine &machine) {
    auto *type = FunctionType::get(Type::getVoidTy(module.getContext()), false);
    Function *probe = Function::Create(type, Function::ExternalLinkage, "", module);
    for (auto [model, cpu] : {std::pair(&intel, "x86-64"), std::pair(&amd, "znver3")}) {
      probe->addFnAttr("target-cpu", cpu);
      model->init(machine.getSubtargetImpl(*probe));
    }
    probe->eraseFromParent();
  }

  bool standsFor(const TargetSchedModel &own) const {
    StringRef cpu = own.getSubtargetInfo()->getTuneCPU();
    return !own.hasInstrSchedModel() || cpu == "generic" || cpu.starts_with("x86-64");
  }

  TargetSchedModel intel, amd;
};

/// Gives each loop the constant count of the IR that it was selected from.
void addTrips(Function &function, const Profile &profile, MachineCode &code) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  AssumptionCache assumptions(function);
  TargetLibraryInfoImpl table(function.getParent()->getTargetTriple());
  TargetLibraryInfo library(table);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  for (auto [index, region] : enumerate(profile.regions))
    if (Loop *loop =
            region.loop ? loops.getLoopFor(region.loop->getHeader()->getBasicBlock()) : nullptr;
        loop && loop->getLoopDepth() == region.loop->getLoopDepth())
      code.regions[index].trips = evolution.getSmallConstantTripCount(loop);
}

MachineCode measure(MachineFunction &function, const std::optional<GenericX86> &x86,
                    bool countsTrips) {
  TargetSchedModel model;
  model.init(&function.getSubtarget());
  bool isGeneric = x86 && x86->standsFor(model);
  if (isGeneric && !model.hasInstrSchedModel())
    model = x86->intel;
  MachineCode code{};
  code.has_model = model.hasInstrSchedModel();
  code.stack_bytes = function.getFrameInfo().getStackSize();
  Profile profile(function);
  for (const MachineRegion &region : profile.regions) {
    RegionMeter meter(model, isGeneric ? x86->amd : model);
    for (auto [block, weight] : region.blocks)
      for (const MachineInstr &instruction : block->instrs())
        meter.add(instruction, weight);
    code.regions.push_back(meter.finish(region));
  }
  if (countsTrips)
    addTrips(function.getFunction(), profile, code);
  return code;
}

} // namespace

rust::Vec<MachineCode> measure_code(Module &module, TargetMachine &machine, bool countsTrips) {
  rust::Vec<MachineCode> measured;
  std::optional<GenericX86> x86;
  if (module.getTargetTriple().isX86())
    x86.emplace(module, machine);
  compile(module, machine, Stage::Finished, [&](MachineFunction &function) {
    if (function.getFunction().getSubprogram())
      measured.push_back(measure(function, x86, countsTrips));
  });
  return measured;
}

} // namespace irlens
