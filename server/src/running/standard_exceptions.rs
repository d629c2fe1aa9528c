//! The classes of C++'s `<stdexcept>`, as a module that is linked to the programs that use them.
//!
//! They have virtual tables and destructors that the program calls, so they are written in IR.

use document::Module;
use ir::{Key, Namespace};

/// Each class, with its base.
const CLASSES: [(&str, &str); 15] = [
    ("exception", ""),
    ("bad_cast", "exception"),
    ("bad_typeid", "exception"),
    ("bad_function_call", "exception"),
    ("bad_alloc", "exception"),
    ("bad_array_new_length", "bad_alloc"),
    ("logic_error", "exception"),
    ("domain_error", "logic_error"),
    ("invalid_argument", "logic_error"),
    ("length_error", "logic_error"),
    ("out_of_range", "logic_error"),
    ("runtime_error", "exception"),
    ("overflow_error", "runtime_error"),
    ("range_error", "runtime_error"),
    ("underflow_error", "runtime_error"),
];

/// The type of a constructor's `const std::string &`, whose first field points to its text.
const STRING: &str = "RKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";

const SHARED: &str = "@_ZTVN10__cxxabiv120__si_class_type_infoE = external global [0 x ptr]
@_ZTVN10__cxxabiv117__class_type_infoE = external global [0 x ptr]
@__cxa_bad_cast = weak alias void (), ptr @_ZSt16__throw_bad_castv
@__cxa_bad_typeid = weak alias void (), ptr @_ZSt18__throw_bad_typeidv
@__cxa_throw_bad_array_new_length = weak alias void (), ptr @_ZSt28__throw_bad_array_new_lengthv

declare ptr @strdup(ptr)
declare void @free(ptr)
declare void @_ZdlPv(ptr)
declare ptr @__cxa_allocate_exception(SIZE)
declare void @__cxa_throw(ptr, ptr, ptr)
";

/// The `type_info` of a class with no base, and of one with a base. `CLASS` and `BASE` stand for
/// mangled names.
const ROOT: &str = "
@_ZTICLASS = weak constant [2 x ptr] [ptr getelementptr (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i32 2), ptr @_ZTSCLASS]";
const DERIVED: &str = "
@_ZTICLASS = weak constant [3 x ptr] [ptr getelementptr (ptr, ptr @_ZTVN10__cxxabiv120__si_class_type_infoE, i32 2), ptr @_ZTSCLASS, ptr @_ZTIBASE]";

/// What every class has.
const TABLES: &str = "
@_ZTSCLASS = weak constant TYPE_NAME
@_ZTVCLASS = weak constant [5 x ptr] [ptr null, ptr @_ZTICLASS, ptr @_ZNCLASSD1Ev, ptr @_ZNCLASSD0Ev, ptr @_ZNKCLASS4whatEv]
@_ZNCLASSD1Ev = weak alias void (ptr), ptr @_ZNCLASSD2Ev

define weak void @_ZNCLASSD0Ev(ptr %this) {
  call void @_ZNCLASSD2Ev(ptr %this)
  call void @_ZdlPv(ptr %this)
  ret void
}
";

/// A class whose `what` is its name.
const WITHOUT_MESSAGE: &str = "
@CLASS.name = private constant WHAT

define weak void @_ZNCLASSD2Ev(ptr %this) {
  ret void
}

define weak ptr @_ZNKCLASS4whatEv(ptr %this) {
  ret ptr @CLASS.name
}

define weak void @THROWv() {
  %this = call ptr @__cxa_allocate_exception(SIZE 8)
  store ptr getelementptr (ptr, ptr @_ZTVCLASS, i32 2), ptr %this
  call void @__cxa_throw(ptr %this, ptr @_ZTICLASS, ptr null)
  unreachable
}
";

/// A class that owns a copy of its message.
const WITH_MESSAGE: &str = "
@_ZNCLASSC1EPKc = weak alias void (ptr, ptr), ptr @_ZNCLASSC2EPKc
@_ZNCLASSC1ESTRING = weak alias void (ptr, ptr), ptr @_ZNCLASSC2ESTRING
@_ZNCLASSC1ERKS_ = weak alias void (ptr, ptr), ptr @_ZNCLASSC2ERKS_

define weak void @_ZNCLASSC2EPKc(ptr %this, ptr %message) {
  store ptr getelementptr (ptr, ptr @_ZTVCLASS, i32 2), ptr %this
  %copy = call ptr @strdup(ptr %message)
  %field = getelementptr ptr, ptr %this, i32 1
  store ptr %copy, ptr %field
  ret void
}

define weak void @_ZNCLASSC2ESTRING(ptr %this, ptr %string) {
  %message = load ptr, ptr %string
  call void @_ZNCLASSC2EPKc(ptr %this, ptr %message)
  ret void
}

define weak void @_ZNCLASSC2ERKS_(ptr %this, ptr %other) {
  %message = call ptr @_ZNKCLASS4whatEv(ptr %other)
  call void @_ZNCLASSC2EPKc(ptr %this, ptr %message)
  ret void
}

define weak void @_ZNCLASSD2Ev(ptr %this) {
  %message = call ptr @_ZNKCLASS4whatEv(ptr %this)
  call void @free(ptr %message)
  ret void
}

define weak ptr @_ZNKCLASS4whatEv(ptr %this) {
  %field = getelementptr ptr, ptr %this, i32 1
  %message = load ptr, ptr %field
  ret ptr %message
}

define weak void @THROWPKc(ptr %message) {
  %this = call ptr @__cxa_allocate_exception(SIZE 16)
  call void @_ZNCLASSC2EPKc(ptr %this, ptr %message)
  call void @__cxa_throw(ptr %this, ptr @_ZTICLASS, ptr @_ZNCLASSD2Ev)
  unreachable
}
";

/// What `at` calls in a container.
const THROW_FORMATTED: &str = "
declare i32 @vsnprintf(ptr, SIZE, ptr, ptr)

define weak void @_ZSt24__throw_out_of_range_fmtPKcz(ptr %format, ...) {
  %list = alloca [32 x i8], align 8
  %message = alloca [512 x i8]
  call void @llvm.va_start(ptr %list)
  call i32 @vsnprintf(ptr %message, SIZE 512, ptr %format, ptr %list)
  call void @_ZSt20__throw_out_of_rangePKc(ptr %message)
  unreachable
}
";

/// The functions that throw one of the classes, and are not named as the others are.
const THROWERS: [&str; 4] = [
    "_ZSt24__throw_out_of_range_fmtPKcz",
    "__cxa_bad_cast",
    "__cxa_bad_typeid",
    "__cxa_throw_bad_array_new_length",
];

fn c_string(text: &str) -> String {
    format!("[{} x i8] c\"{text}\\00\"", text.len() + 1)
}

fn mangled(name: &str) -> String {
    format!("St{}{name}", name.len())
}

/// Whether a module uses one of the classes.
pub(super) fn are_used_by(module: &Module) -> bool {
    let names = CLASSES.iter().flat_map(|(name, _)| {
        let throw = mangled(&format!("__throw_{name}"));
        let class = mangled(name);
        [
            format!("_ZTI{class}"),
            format!("_ZTV{class}"),
            format!("_ZN{class}D1Ev"),
            format!("_ZN{class}D2Ev"),
            format!("_Z{throw}v"),
            format!("_Z{throw}PKc"),
        ]
    });
    let mut names = names.chain(THROWERS.map(String::from));
    names.any(|name| module.definer(Key::named(Namespace::Global, name.as_bytes())).is_some())
}

/// The module, for a target whose pointers have so many bits.
pub(super) fn module(bits: u64) -> String {
    let class = |(name, base): (&str, &str)| {
        let type_info = if base.is_empty() { ROOT } else { DERIVED };
        let has_message = !base.is_empty() && !name.starts_with("bad_");
        let namespace = if name == "bad_function_call" { "" } else { "std::" };
        [type_info, TABLES, if has_message { WITH_MESSAGE } else { WITHOUT_MESSAGE }]
            .concat()
            .replace("THROW", &format!("_Z{}", mangled(&format!("__throw_{name}"))))
            .replace("WHAT", &c_string(&format!("{namespace}{name}")))
            .replace("TYPE_NAME", &c_string(&mangled(name)))
            .replace("CLASS", &mangled(name))
            .replace("BASE", &mangled(base))
            .replace("STRING", STRING)
    };
    [SHARED, &CLASSES.map(class).concat(), THROW_FORMATTED]
        .concat()
        .replace("SIZE", &format!("i{bits}"))
}
