// Collects a context's diagnostics and remarks, as JSON for `src/messages.rs`.
#include "bridge.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/JSON.h>

using namespace llvm;

namespace irlens {
namespace {

StringRef kind(const DiagnosticInfo &info) {
  if (auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
      remark && info.getSeverity() == DS_Remark)
    return remark->isPassed() ? "Passed" : remark->isMissed() ? "Missed" : "Analysis";
  return info.getSeverity() == DS_Error     ? "Error"
         : info.getSeverity() == DS_Warning ? "Warning"
                                            : "Note";
}

void writePlace(json::OStream &json, const DiagnosticInfoWithLocationBase &info) {
  json.attribute("function", info.getFunction().getName());
  if (info.isLocationAvailable())
    json.attribute("line", info.getLocation().getLine());
}

void writeRemark(json::OStream &json, const DiagnosticInfoOptimizationBase &remark) {
  writePlace(json, remark);
  json.attribute("text", remark.getMsg());
  json.attribute("pass", remark.getPassName());
  json.attribute("name", remark.getRemarkName());
  json.attributeArray("arguments", [&] {
    for (const auto &argument : remark.getArgs())
      json.value(json::Array{argument.Key, argument.Val});
  });
}

void writeOther(json::OStream &json, const DiagnosticInfo &info) {
  std::string text;
  raw_string_ostream stream(text);
  DiagnosticPrinterRawOStream printer(stream);
  if (auto *unsupported = dyn_cast<DiagnosticInfoUnsupported>(&info)) {
    writePlace(json, *unsupported);
    printer << unsupported->getMessage();
  } else {
    info.print(printer);
  }
  json.attribute("text", StringRef(text).rtrim());
}

struct Collector final : DiagnosticHandler {
  Collector(Sink sink, StringRef passes) : sink(sink), passes(passes) {}

  bool wanted(StringRef pass) const {
    // Counting instructions around every pass is costly, and tells a user nothing.
    return passes == "*" ? pass != "size-info" : is_contained(split(passes, ','), pass);
  }
  bool isAnalysisRemarkEnabled(StringRef pass) const override { return wanted(pass); }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return wanted(pass); }
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return wanted(pass); }
  bool isAnyRemarkEnabled() const override { return !passes.empty(); }

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
    if (remark && info.getSeverity() == DS_Remark && (passes.empty() || !remark->isEnabled()))
      return true;
    SinkStream stream(sink);
    json::OStream json(stream);
    json.object([&] {
      json.attribute("kind", kind(info));
      remark ? writeRemark(json, *remark) : writeOther(json, info);
    });
    return true;
  }

  Sink sink;
  std::string passes;
  std::unique_ptr<DiagnosticHandler> previous;
};

} // namespace

extern "C" void irlens_start_collecting(LLVMContextRef context, Bytes passes, Sink sink) {
  auto collector = std::make_unique<Collector>(sink, passes.text());
  collector->previous = unwrap(context)->getDiagnosticHandler();
  unwrap(context)->setDiagnosticHandler(std::move(collector));
}

extern "C" void irlens_stop_collecting(LLVMContextRef context) {
  auto collector = unwrap(context)->getDiagnosticHandler();
  unwrap(context)->setDiagnosticHandler(std::move(static_cast<Collector &>(*collector).previous));
}

} // namespace irlens
