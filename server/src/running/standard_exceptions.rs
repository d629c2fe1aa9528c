//! The classes of C++'s `<stdexcept>`, as a module that is linked to the programs that use them.
//!
//! They have virtual tables and destructors that the program calls, so they are written in IR.

use document::Module;
use ir::{Key, Namespace};

/// Each class, with its base.
const CLASSES: [(&str, &str); 11] = [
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
@_ZTISt9exception = external constant ptr

declare ptr @strdup(ptr)
declare void @free(ptr)
declare void @_ZdlPv(ptr)
declare ptr @__cxa_allocate_exception(SIZE)
declare void @__cxa_throw(ptr, ptr, ptr)
";

/// What every class has. `CLASS` and `BASE` stand for mangled names.
const TABLES: &str = "
@_ZTICLASS = weak constant [3 x ptr] [ptr getelementptr (ptr, ptr @_ZTVN10__cxxabiv120__si_class_type_infoE, i32 2), ptr null, ptr @_ZTIBASE]
@_ZTVCLASS = weak constant [5 x ptr] [ptr null, ptr @_ZTICLASS, ptr @_ZNCLASSD1Ev, ptr @_ZNCLASSD0Ev, ptr @_ZNKCLASS4whatEv]
@_ZNCLASSD1Ev = weak alias void (ptr), ptr @_ZNCLASSD2Ev

define weak void @_ZNCLASSD0Ev(ptr %this) {
  call void @_ZNCLASSD2Ev(ptr %this)
  call void @_ZdlPv(ptr %this)
  ret void
}
";

/// A class whose `what` is its name.
const WITHOUT_MESSAGE: &str = r#"
@CLASS.name = private constant [LENGTH x i8] c"std::NAME\00"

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
"#;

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

fn mangled(name: &str) -> String {
    format!("St{}{name}", name.len())
}

/// Whether a module throws or catches one of the classes.
pub(super) fn are_used_by(module: &Module) -> bool {
    let names = CLASSES.iter().flat_map(|(name, _)| {
        let throw = mangled(&format!("__throw_{name}"));
        [format!("_ZTI{}", mangled(name)), format!("_Z{throw}v"), format!("_Z{throw}PKc")]
    });
    let mut names = names.chain(["_ZSt24__throw_out_of_range_fmtPKcz".into()]);
    names.any(|name| module.definer(Key::named(Namespace::Global, name.as_bytes())).is_some())
}

/// The module, for a target whose pointers have so many bits.
pub(super) fn module(bits: u64) -> String {
    let class = |(name, base): (&str, &str)| {
        let own = if name.starts_with("bad_") { WITHOUT_MESSAGE } else { WITH_MESSAGE };
        [TABLES, own]
            .concat()
            .replace("THROW", &format!("_Z{}", mangled(&format!("__throw_{name}"))))
            .replace("LENGTH", &("std::".len() + name.len() + 1).to_string())
            .replace("NAME", name)
            .replace("CLASS", &mangled(name))
            .replace("BASE", &mangled(base))
            .replace("STRING", STRING)
    };
    [SHARED, &CLASSES.map(class).concat(), THROW_FORMATTED]
        .concat()
        .replace("SIZE", &format!("i{bits}"))
}
