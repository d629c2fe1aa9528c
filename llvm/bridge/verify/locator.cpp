#include "locator.h"
#include "parse.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace irlens {

template <typename Print> static std::string textOf(Print print) {
  std::string text;
  raw_string_ostream stream(text);
  print(stream);
  return text;
}

/// `!5` of `!5 = !{...}`, and the like. Other lines stay whole.
static StringRef definedName(StringRef line) {
  return line.starts_with("!") || line.starts_with("$") ? line.split(" = ").first : line;
}

Locator::Locator(const Module &module, StringRef text, const SlotMapping &slots, const Spans &spans)
    : module(module), slots(slots), spans(spans), tracker(&module),
      globalNumbers(irlens::globalNumbers(text, slots)) {
  addGlobals();
  addNodes();
}

Location Locator::of(const Instruction &instruction) const {
  auto found = spans.find(&instruction);
  return found == spans.end() ? Location{} : Location{"", found->second};
}

Location Locator::of(const GlobalValue &global) const {
  Location location;
  auto number = globalNumbers.find(&global);
  location.name =
      number != globalNumbers.end()
          ? "@" + std::to_string(number->second)
          : textOf([&](raw_ostream &stream) { global.printAsOperand(stream, false, tracker); });
  // An intrinsic needs no declaration, and the parser may have renamed it.
  if (global.getName().starts_with("llvm."))
    for (const User *user : global.users())
      if (auto use = spans.find(user); use != spans.end())
        if (!location.span || use->second.start < location.span->start)
          location.span = use->second;
  return location;
}

const Location *Locator::printedAs(StringRef line) {
  if (line.ltrim().starts_with("#dbg_"))
    addRecordsLike(line);
  auto found = printed.find(definedName(line.ltrim()));
  return found == printed.end() ? nullptr : &found->second;
}

const Location *Locator::mentionedIn(StringRef line) {
  if (!std::exchange(hasMentions, true)) {
    addGlobalMentions();
    addListMentions();
    addFieldMentions();
  }
  if (auto found = operands.find(line); found != operands.end())
    return &found->second;
  if (size_t at = line.find(" @"); at != StringRef::npos)
    if (auto found = operands.find(line.substr(at + 1).split(' ').first); found != operands.end())
      return &found->second;
  for (const auto &[keyword, location] : keywords)
    if (line.contains(keyword))
      return &location;
  return nullptr;
}

std::string Locator::operandText(const Value &value, bool withType) {
  return textOf([&](raw_ostream &stream) { value.printAsOperand(stream, withType, tracker); });
}

std::string Locator::operandText(const MDNode &node) {
  return textOf([&](raw_ostream &stream) { node.printAsOperand(stream, tracker, &module); });
}

void Locator::addGlobals() {
  for (const GlobalValue &global : module.global_values())
    printed[operandText(global, true)] = of(global);
  for (const auto &comdat : module.getComdatSymbolTable()) {
    std::string text = textOf([&](raw_ostream &stream) { comdat.second.print(stream); });
    printed[definedName(text)] = {definedName(text).str()};
  }
}

void Locator::addNodes() {
  for (const auto &[number, node] : slots.MetadataNodes)
    nodes.try_emplace(node.get(), Location{"!" + std::to_string(number)});
  for (const auto &[number, node] : slots.MetadataNodes)
    for (unsigned index = 0; node && index < node->getNumOperands(); ++index)
      adopt(node->getOperand(index), {"!" + std::to_string(number)});

  for (const NamedMDNode &list : module.named_metadata()) {
    Location location{"!" + list.getName().str()};
    printed[location.name] = location;
    for (const MDNode *node : list.operands())
      adopt(node, location);
  }
  SmallVector<std::pair<unsigned, MDNode *>> attachments;
  unsigned tag = module.getMDKindID(TAG_KIND);
  auto adoptAttachments = [&](const auto &owner) {
    attachments.clear();
    owner.getAllMetadata(attachments);
    for (auto [kind, node] : attachments)
      if (kind != tag)
        adopt(node, of(owner));
  };
  for (const GlobalObject &global : module.global_objects())
    adoptAttachments(global);
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function)) {
      adoptAttachments(instruction);
      for (const Value *operand : instruction.operands())
        if (auto *metadata = dyn_cast<MetadataAsValue>(operand))
          adopt(metadata->getMetadata(), of(instruction));
      for (const DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
        for (const Metadata *node : {record.getRawVariable(), record.getRawExpression()})
          adopt(node, {"", spans.lookup(static_cast<const DbgRecord *>(&record))});
    }

  for (const auto &[node, location] : nodes)
    if (node)
      printed[operandText(*node)] = location;
}

/// A node that is written inline belongs to whatever holds it.
void Locator::adopt(const Metadata *root, const Location &location) {
  SmallVector<const Metadata *> pending{root};
  while (!pending.empty())
    if (auto *node = dyn_cast_or_null<MDNode>(pending.pop_back_val()))
      if (nodes.try_emplace(node, location).second)
        pending.append(node->op_begin(), node->op_end());
}

/// Printing a record walks every global, so only those with the location of `line`, or with none,
/// are printed.
void Locator::addRecordsLike(StringRef line) {
  auto lastWord = [](StringRef text) { return text.rtrim(')').substr(text.rfind(' ') + 1); };
  if (records.empty())
    for (const Function &function : module)
      for (const Instruction &instruction : instructions(function))
        for (const DbgRecord &record : instruction.getDbgRecordRange()) {
          const MDNode *node = record.getDebugLoc().getAsMDNode();
          records[lastWord(node ? operandText(*node) : "")].push_back(&record);
        }
  for (StringRef key : {lastWord(line), StringRef()})
    for (const DbgRecord *record : std::exchange(records[key], {})) {
      std::string text =
          textOf([&](raw_ostream &stream) { record->print(stream, tracker, false); });
      printed.try_emplace(StringRef(text).ltrim(), Location{"", spans.lookup(record)});
    }
}

void Locator::addGlobalMentions() {
  for (const GlobalValue &global : module.global_values()) {
    operands[operandText(global, false)] = of(global);
    for (const Value *operand : global.operands())
      if (auto *constant = dyn_cast_or_null<Constant>(operand))
        addConstants(*constant, of(global));
  }
  for (const GlobalVariable &global : module.globals()) {
    StringRef name = global.getName();
    if (name == "llvm.used" || name == "llvm.compiler.used")
      addKeywords({name, "initializer for intrinsic global"}, of(global));
    if (name == "llvm.global_ctors" || name == "llvm.global_dtors")
      addKeywords({"third field"}, of(global));
    if (MDNode *node = global.getMetadata(LLVMContext::MD_dbg))
      if (!isa<DIGlobalVariableExpression>(node))
        addKeywords({"!dbg attachment of global"}, of(global));
    if (global.hasMetadata(LLVMContext::MD_absolute_symbol))
      addKeywords({"limit must be"}, of(global));
  }
}

void Locator::addListMentions() {
  const NamedMDNode *flags = module.getModuleFlagsMetadata();
  for (const NamedMDNode &list : module.named_metadata())
    for (const MDNode *node : list.operands())
      for (auto [index, operand] : enumerate(node->operands())) {
        const Metadata *value = operand;
        Module::ModFlagBehavior behavior;
        if (!value || isa<MDNode>(value) ||
            (&list == flags && index == 0 && Module::isValidModFlagBehavior(operand, behavior)))
          continue;
        // Several flags may hold one value. It belongs to the last that begins with it.
        std::string text = textOf([&](raw_ostream &stream) { value->print(stream, tracker); });
        if (index < 2 || !operands.contains(text))
          operands[text] = nodes.lookup(node);
        if (auto *key = dyn_cast<MDString>(value); key && &list == flags && key->getLength() > 8)
          addKeywords({key->getString()}, nodes.lookup(node));
      }
  for (const NamedMDNode &list : module.named_metadata())
    if (list.getName().starts_with("llvm."))
      addKeywords({&list == flags ? " flag" : list.getName()}, {"!" + list.getName().str()});
}

/// The checks of these fields print no node.
void Locator::addFieldMentions() {
  for (const auto &[number, node] : slots.MetadataNodes) {
    auto add = [&, number = number](const Metadata *field, StringRef keyword) {
      if (field)
        addKeywords({keyword}, {"!" + std::to_string(number)});
    };
    if (auto *function = dyn_cast_or_null<DISubprogram>(node.get()))
      if (!function->isDefinition())
        add(function->getRawDeclaration(), "a declaration field");
    auto *type = dyn_cast_or_null<DICompositeType>(node.get());
    if (type && type->getTag() != dwarf::DW_TAG_variant_part)
      add(type->getRawDiscriminator(), "discriminator can");
    if (type && type->getTag() != dwarf::DW_TAG_array_type) {
      add(type->getRawAllocated(), "allocated can");
      add(type->getRawAssociated(), "associated can");
      add(type->getRawDataLocation(), "dataLocation can");
      add(type->getRawRank(), "rank can");
    }
  }
}

void Locator::addKeywords(std::initializer_list<StringRef> words, const Location &location) {
  for (StringRef word : words)
    keywords.emplace_back(word, location);
}

/// The outermost constant expressions below `root`.
void Locator::addConstants(const Constant &root, const Location &location) {
  SmallVector<const Value *> pending{&root};
  SmallPtrSet<const Value *, 8> seen;
  while (!pending.empty()) {
    const Value *value = pending.pop_back_val();
    if (!seen.insert(value).second)
      continue;
    if (auto *aggregate = dyn_cast<ConstantAggregate>(value))
      pending.append(aggregate->value_op_begin(), aggregate->value_op_end());
    else if (isa<ConstantExpr, ConstantPtrAuth>(value))
      operands.try_emplace(operandText(*value, true), location);
  }
}

} // namespace irlens
