// Collects a context's diagnostics and remarks.
#include "convert.h"
#include "irlens-llvm/src/messages.rs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace irlens {
namespace {

MessageKind kind(const DiagnosticInfo &info) {
  if (auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
      remark && info.getSeverity() == DS_Remark)
    return remark->isPassed()   ? MessageKind::Passed
           : remark->isMissed() ? MessageKind::Missed
                                : MessageKind::Analysis;
  return info.getSeverity() == DS_Error     ? MessageKind::Error
         : info.getSeverity() == DS_Warning ? MessageKind::Warning
                                            : MessageKind::Note;
}

void setLocation(Message &message, const DiagnosticInfoWithLocationBase &info) {
  message.function = toRust(info.getFunction().getName());
  if (info.isLocationAvailable())
    message.line = info.getLocation().getLine();
}

Message fromRemark(const DiagnosticInfoOptimizationBase &remark) {
  Message message{};
  setLocation(message, remark);
  message.text = toRust(remark.getMsg());
  message.pass = toRust(remark.getPassName());
  message.name = toRust(remark.getRemarkName());
  for (const auto &argument : remark.getArgs())
    message.arguments.push_back(RemarkArgument{toRust(argument.Key), toRust(argument.Val)});
  return message;
}

Message fromDiagnostic(const DiagnosticInfo &info) {
  Message message{};
  std::string text;
  raw_string_ostream stream(text);
  DiagnosticPrinterRawOStream printer(stream);
  if (auto *unsupported = dyn_cast<DiagnosticInfoUnsupported>(&info)) {
    setLocation(message, *unsupported);
    printer << unsupported->getMessage();
  } else {
    info.print(printer);
  }
  message.text = toRust(StringRef(text).rtrim());
  return message;
}

struct Collector final : DiagnosticHandler {
  explicit Collector(StringRef passes) : passes(passes) {}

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
    Message message = remark ? fromRemark(*remark) : fromDiagnostic(info);
    message.kind = kind(info);
    messages.push_back(std::move(message));
    return true;
  }

  rust::Vec<Message> messages;
  std::string passes;
  std::unique_ptr<DiagnosticHandler> previous;
};

} // namespace

void start_collecting(LLVMContext &context, rust::Str passes) {
  auto collector = std::make_unique<Collector>(view(passes));
  collector->previous = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::move(collector));
}

rust::Vec<Message> stop_collecting(LLVMContext &context) {
  auto handler = context.getDiagnosticHandler();
  auto &collector = static_cast<Collector &>(*handler);
  context.setDiagnosticHandler(std::move(collector.previous));
  return std::move(collector.messages);
}

} // namespace irlens
