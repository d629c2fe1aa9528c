// What LLVM's registry knows about a target.
#include "bridge.h"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/JSON.h>
#include <llvm/TargetParser/Host.h>

using namespace llvm;

namespace irlens {

/// Writes the full form of a triple or of a `-march` name, or nothing if no back end has it.
extern "C" void irlens_resolve_triple(Bytes name, Sink sink) {
  std::string error;
  Triple triple(Triple::normalize(name.text()));
  if (TargetRegistry::lookupTarget(triple, error))
    return sink.write(triple.str());
  Triple host(sys::getDefaultTargetTriple());
  if (!name.text().empty() && TargetRegistry::lookupTarget(name.text(), host, error))
    sink.write(host.str());
}

extern "C" bool irlens_same_architecture(Bytes left, Bytes right) {
  return Triple(left.text()).getArch() == Triple(right.text()).getArch();
}

/// `name` is a resolved triple.
extern "C" void irlens_processors(Bytes name, Bytes cpu, Sink sink) {
  std::string error;
  Triple triple(name.text());
  std::unique_ptr<MCSubtargetInfo> info(
      TargetRegistry::lookupTarget(triple, error)->createMCSubtargetInfo(triple, "", ""));
  SinkStream stream(sink);
  json::OStream json(stream);
  json.object([&] {
    json.attribute("knows_cpu", info->isCPUStringValid(cpu.text()));
    json.attributeArray("cpus", [&] {
      for (const auto &processor : info->getAllProcessorDescriptions())
        json.value(processor.Key);
    });
    json.attributeArray("features", [&] {
      for (const auto &feature : info->getAllProcessorFeatures())
        json.value(feature.Key);
    });
  });
}

} // namespace irlens
