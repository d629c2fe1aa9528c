//! The C library, whose functions LLVM knows by name.

use ir::{Instruction, InstructionId, MemoryEffects, ModRef, Type};
use itertools::Itertools;

use super::intrinsic::on_integers;
use super::world::by_cases;
use super::{Encoder, Result, Scalar, Value};
use crate::Subject;
use crate::smt::{ChoiceKind, Side};

/// The most bytes that `memcmp` and `strlen` are modelled for.
const MAX_COMPARED_BYTES: u64 = 64;

/// The starts of whole families of names, `new` and `delete` among them.
const FAMILIES: [&str; 10] = ["__", "_Zn", "_Zd", "_ZSt", "??", "_IO_", "str", "stp", "mem", "wcs"];
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh erf exp exp10 exp2 \
    expm1 fabs fdim floor fma fmax fmaximum_num fmin fminimum_num fmod frexp hypot ilogb ldexp llrint llround log \
    log10 log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward pow remainder remquo rint round \
    roundeven scalbln scalbn sin sincos sinh sqrt tan tanh tgamma trunc abs ffs fls";
const OTHERS: &str = "abort access aligned_alloc atexit atof atoi atol atoll bcmp bcopy bzero calloc chmod chown \
    clearerr closedir ctermid execl execle execlp execv execvP execve execvp execvpe exit _Exit fclose fdopen feof \
    ferror fflush ffsll fgetc fgetpos fgets fileno fiprintf flockfile flsll fopen fork fprintf fputc fputs fread \
    free fscanf fseek fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile funlockfile fwrite getc getchar getenv \
    getitimer getlogin_r getpwnam gets gettimeofday htonl htons iprintf isascii isdigit labs lchown llabs lstat \
    malloc mkdir mktime ntohl ntohs open opendir pclose perror popen posix_memalign pread printf putc putchar puts \
    pvalloc pwrite qsort read readlink realloc reallocarray reallocf realpath remove rename rewind rmdir scanf \
    setbuf setitimer setvbuf siprintf snprintf sprintf sscanf stat statvfs system times tmpfile toascii uname \
    ungetc unlink unsetenv utime utimes valloc vec_calloc vec_free vec_malloc vec_realloc vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf write";

/// Whether LLVM may take a call for one of the library's function of that name.
pub(super) fn is_builtin(subject: Subject, call: &Instruction) -> bool {
    let (Some(name), Some(details)) = (subject.callee_name(call), call.call()) else {
        return false;
    };
    let declared = subject.callee(call).map_or(&[][..], |it| &it.attributes);
    let has = |word| {
        subject
            .attributes(&details.attributes)
            .chain(subject.attributes(declared))
            .any(|it| it.is(word))
    };
    is_known_to_llvm(&name)
        && !subject.forbids_builtin(&name)
        && (has("builtin") || !has("nobuiltin"))
}

/// Whether LLVM may know more of a function than its declaration says.
fn is_known_to_llvm(name: &str) -> bool {
    let plain = name.trim_end_matches("_unlocked").trim_end_matches("64");
    let is_math =
        |it: &str| name.strip_prefix(it).is_some_and(|rest| matches!(rest, "" | "f" | "l"));
    FAMILIES.iter().any(|it| name.starts_with(it))
        || MATH.split(' ').any(is_math)
        || OTHERS.split(' ').contains(&plain)
}

impl<'a> Encoder<'a, '_> {
    /// Whether the other function of the pair calls `name` as the library's.
    pub(super) fn is_builtin_on_other_side(&self, name: &str) -> bool {
        let other =
            self.world.subject(if self.side == Side::Source { Side::Target } else { Side::Source });
        let mut calls = other.body().instructions.iter();
        calls.any(|it| other.callee_name(it).as_deref() == Some(name) && is_builtin(other, it))
    }

    /// The result of a function of the library, if it is modelled.
    pub(super) fn library(
        &mut self,
        name: &str,
        id: InstructionId,
        arguments: &[Value<'a>],
    ) -> Result<Option<Vec<Scalar<'a>>>> {
        use Type::{Float, Integer, Pointer};
        let call = &self.body[id];
        let types = call.arguments().iter().map(|it| &it.ty).collect_vec();
        let scalars = arguments.iter().flat_map(|it| it.iter().copied()).collect_vec();
        let no = Scalar::defined(self.terms.truth(false));
        let is_unlimited = |side| {
            self.world.subject(side).memory_effects() == MemoryEffects::uniform(ModRef::ReadWrite)
        };
        let may_allocate = is_unlimited(Side::Source) && is_unlimited(Side::Target);
        let result = match (name, &types[..], &call.ty) {
            ("ffs" | "ffsl" | "ffsll", [Integer(8..)], &Integer(width @ 8..)) => {
                let value = scalars[0].bits;
                on_integers("cttz", &[scalars[0], no], value.width()).map(|zeros| {
                    let position = value.is(0).select(value.like(0), zeros.bits.plus(1));
                    Scalar { bits: position.resize(width, false), ..zeros }
                })
            }
            (
                "fabs" | "fabsf" | "floor" | "floorf" | "ceil" | "ceilf" | "trunc" | "truncf",
                [from @ Float(_)],
                to,
            ) if *from == to => self.float_function(
                name.strip_suffix('f').unwrap_or(name),
                call.flags,
                to,
                to,
                &scalars,
            )?,
            ("abs" | "labs" | "llabs", &[from @ &Integer(width)], to) if from == to => {
                on_integers("abs", &[scalars[0], Scalar::defined(!no.bits)], width)
            }
            ("strlen", [Pointer(0)], &Integer(width @ 16..)) => {
                self.constant_length(scalars[0], width)
            }
            ("malloc", [Integer(_)], Pointer(0))
            | ("calloc", [Integer(_), Integer(_)], Pointer(0))
                if may_allocate =>
            {
                Some(self.malloc(id, &scalars, name == "calloc")?)
            }
            ("free", [Pointer(0)], Type::Void) if may_allocate => {
                self.free(scalars[0]);
                return Ok(Some(Vec::new()));
            }
            ("memcmp" | "bcmp", [Pointer(0), Pointer(0), Integer(_)], &Integer(width @ 8..)) => {
                self.compare_bytes(&scalars, width, name == "memcmp")
            }
            _ => None,
        };
        Ok(result.map(|result| vec![result]))
    }

    /// `strlen`, if the string is in a short constant.
    fn constant_length(&mut self, string: Scalar<'a>, width: u32) -> Option<Scalar<'a>> {
        let (terms, mut longest) = (self.terms, 0);
        let is_constant = by_cases(super::Pointer::unpack(string.bits).object, &mut |object| {
            let size = self.out.memory.constants.get(&object).map_or(0, |bytes| bytes.len() as u64);
            longest = longest.max(size);
            terms.truth((1..=MAX_COMPARED_BYTES).contains(&size))
        });
        if !is_constant.is_ones() {
            return None;
        }
        let start = super::Pointer::unpack(self.require_defined(string));
        let bytes = self.read(start, longest).into_iter().map(|it| it.value).collect_vec();
        let (mut length, mut is_unclear) = (terms.number(longest, width), terms.truth(false));
        for (index, byte) in bytes.into_iter().enumerate().rev() {
            length = byte.bits.is(0).select(length.like(index), length);
            is_unclear =
                byte.poison | terms.truth(self.has_undef(&[byte])) | !byte.bits.is(0) & is_unclear;
        }
        self.maybe_undefined_if(is_unclear, "a string with undefined bytes");
        self.access(start, length.resize(self.world.pointer_bits, false).plus(1), false);
        Some(Scalar::defined(length))
    }

    /// Only the sign of the result is fixed, and for `bcmp` only whether it is 0.
    fn compare_bytes(
        &mut self,
        arguments: &[Scalar<'a>],
        width: u32,
        is_ordered: bool,
    ) -> Option<Scalar<'a>> {
        let length = arguments[2]
            .bits
            .small()
            .filter(|&it| it <= MAX_COMPARED_BYTES && arguments[2].poison.is_zero())?;
        let [left, right] = [arguments[0], arguments[1]].map(|pointer| {
            let pointer =
                self.range(pointer, self.terms.number(length, self.world.pointer_bits), false);
            let bytes = self.read(pointer, length);
            self.expect_plain(&bytes);
            bytes.into_iter().map(|it| it.value).collect_vec()
        });
        let zero = self.terms.number(0, width);
        let any = self.choose(ChoiceKind::Loose, zero, width);
        let positive = zero.less(any).select(any, zero.like(1));
        let negative = any.sign().select(any, zero.like(-1));
        Some(left.into_iter().zip(right).rev().fold(Scalar::defined(zero), |rest, (a, b)| {
            let is_less = if is_ordered { a.bits.below(b.bits) } else { any.sign() };
            let different = Scalar::defined(is_less.select(negative, positive));
            Scalar::select(a.bits.equals(b.bits), rest, different).poison_if(a.poison | b.poison)
        }))
    }
}
