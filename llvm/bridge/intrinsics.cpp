#include "convert.h"
#include "irlens-llvm/src/intrinsics.rs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Intrinsics.h>

using namespace llvm;
using Descriptor = Intrinsic::IITDescriptor;

namespace irlens {
namespace {

/// Prints the types of one signature, which LLVM stores as a flat list in prefix order.
class TypePrinter {
public:
  explicit TypePrinter(ArrayRef<Descriptor> descriptors) : rest(descriptors) {}

  bool done() const { return rest.empty(); }

  std::string type() {
    const Descriptor next = rest.front();
    rest = rest.drop_front();
    switch (next.Kind) {
    case Descriptor::Void:
      return "void";
    case Descriptor::VarArg:
      return "...";
    case Descriptor::MMX:
      return "<1 x i64>";
    case Descriptor::AMX:
      return "x86_amx";
    case Descriptor::Token:
      return "token";
    case Descriptor::Metadata:
      return "metadata";
    case Descriptor::Half:
      return "half";
    case Descriptor::BFloat:
      return "bfloat";
    case Descriptor::Float:
      return "float";
    case Descriptor::Double:
      return "double";
    case Descriptor::Quad:
      return "fp128";
    case Descriptor::PPCQuad:
      return "ppc_fp128";
    case Descriptor::AArch64Svcount:
      return "target(\"aarch64.svcount\")";
    case Descriptor::Integer:
      return "i" + utostr(next.Integer_Width);
    case Descriptor::Pointer:
      return pointer(next.Pointer_AddressSpace);
    case Descriptor::Vector:
      return vector(next.Vector_Width);
    case Descriptor::Struct:
      return structure(next.Struct_NumElements);
    case Descriptor::Argument:
      return overloaded(next);
    case Descriptor::ExtendArgument:
      return derived("widened", next.getArgumentNumber());
    case Descriptor::TruncArgument:
      return derived("narrowed", next.getArgumentNumber());
    case Descriptor::VecElementArgument:
      return derived("element", next.getArgumentNumber());
    case Descriptor::Subdivide2Argument:
      return derived("halved_lanes", next.getArgumentNumber());
    case Descriptor::Subdivide4Argument:
      return derived("quartered_lanes", next.getArgumentNumber());
    case Descriptor::VecOfBitcastsToInt:
      return derived("as_integers", next.getArgumentNumber());
    case Descriptor::OneNthEltsVecArgument:
      return "part(" + variable(next.getRefArgNumber()) + "/" + utostr(next.getVectorDivisor()) +
             ")";
    case Descriptor::SameVecWidthArgument:
      return "<" + derived("lanes", next.getArgumentNumber()) + " x " + type() + ">";
    case Descriptor::VecOfAnyPtrsToElt:
      return "<" + derived("lanes", next.getRefArgNumber()) + " x ptr>";
    }
    return "?";
  }

  /// What each type variable may be.
  std::vector<std::string> bounds;

private:
  static std::string variable(unsigned number) {
    return number < 7 ? std::string(1, static_cast<char>('T' + number)) : "T" + utostr(number);
  }

  static std::string derived(const std::string &how, unsigned number) {
    return how + "(" + variable(number) + ")";
  }

  static std::string pointer(unsigned space) {
    return space == 0 ? "ptr" : "ptr addrspace(" + utostr(space) + ")";
  }

  std::string vector(ElementCount lanes) {
    const std::string scale = lanes.isScalable() ? "vscale x " : "";
    return "<" + scale + utostr(lanes.getKnownMinValue()) + " x " + type() + ">";
  }

  std::string structure(unsigned count) {
    std::vector<std::string> fields(count);
    for (std::string &field : fields)
      field = type();
    return "{ " + join(fields, ", ") + " }";
  }

  std::string overloaded(Descriptor descriptor) {
    std::string name = variable(descriptor.getArgumentNumber());
    switch (descriptor.getArgumentKind()) {
    case Descriptor::AK_AnyPointer:
      return "ptr";
    case Descriptor::AK_Any:
      bounds.push_back(name + " is any type");
      break;
    case Descriptor::AK_AnyInteger:
      bounds.push_back(name + " is an integer or a vector of them");
      break;
    case Descriptor::AK_AnyFloat:
      bounds.push_back(name + " is a float or a vector of them");
      break;
    case Descriptor::AK_AnyVector:
      bounds.push_back(name + " is a vector");
      break;
    case Descriptor::AK_MatchType:
      return isPointer(name) ? "ptr" : name;
    }
    return name;
  }

  /// A variable with no bound so far is an overloaded pointer, or is bound later.
  bool isPointer(const std::string &name) const {
    const auto binds = [&](const Descriptor &later) {
      return later.Kind == Descriptor::Argument && variable(later.getArgumentNumber()) == name &&
             later.getArgumentKind() != Descriptor::AK_MatchType &&
             later.getArgumentKind() != Descriptor::AK_AnyPointer;
    };
    const auto isBound = [&](StringRef bound) { return bound.starts_with(name + " "); };
    return none_of(bounds, isBound) && none_of(rest, binds);
  }

  ArrayRef<Descriptor> rest;
};

} // namespace

rust::Vec<rust::String> intrinsic_names() {
  rust::Vec<rust::String> names;
  for (Intrinsic::ID id = 1; id < Intrinsic::num_intrinsics; ++id)
    names.push_back(toRust(Intrinsic::getBaseName(id)));
  return names;
}

rust::Vec<IntrinsicSignature> intrinsic_signatures() {
  rust::Vec<IntrinsicSignature> signatures;
  for (Intrinsic::ID id = 1; id < Intrinsic::num_intrinsics; ++id) {
    SmallVector<Descriptor> descriptors;
    Intrinsic::getIntrinsicInfoTableEntries(id, descriptors);
    TypePrinter printer(descriptors);
    IntrinsicSignature signature{};
    signature.name = toRust(Intrinsic::getBaseName(id));
    signature.is_for_one_target = Intrinsic::isTargetIntrinsic(id);
    signature.result = toRust(printer.type());
    while (!printer.done())
      signature.parameters.push_back(toRust(printer.type()));
    signature.bounds = toRust(join(printer.bounds, "; "));
    signatures.push_back(std::move(signature));
  }
  return signatures;
}

} // namespace irlens
