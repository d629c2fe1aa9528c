// What LLVM's registry knows about a target.
#include "convert.h"
#include "irlens-llvm/src/target.rs.h"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/TargetParser/Host.h>

using namespace llvm;

namespace irlens {

rust::String resolve_triple(rust::Str name) {
  std::string error;
  Triple triple(Triple::normalize(view(name)));
  if (TargetRegistry::lookupTarget(triple, error))
    return toRust(triple.str());
  Triple host(sys::getDefaultTargetTriple());
  if (!name.empty() && TargetRegistry::lookupTarget(view(name), host, error))
    return toRust(host.str());
  return {};
}

bool same_architecture(Bytes left, Bytes right) {
  return Triple(view(left)).getArch() == Triple(view(right)).getArch();
}

Processors list_processors(rust::Str name, rust::Str cpu) {
  std::string error;
  Triple triple(view(name));
  std::unique_ptr<MCSubtargetInfo> info(
      TargetRegistry::lookupTarget(triple, error)->createMCSubtargetInfo(triple, "", ""));
  Processors processors{};
  processors.knows_cpu = info->isCPUStringValid(view(cpu));
  for (const auto &processor : info->getAllProcessorDescriptions())
    processors.cpus.push_back(toRust(processor.Key));
  for (const auto &feature : info->getAllProcessorFeatures())
    processors.features.push_back(toRust(feature.Key));
  return processors;
}

} // namespace irlens
