//! Writes a function that makes the user's call and stores its result, so that LLVM, and not
//! irlens, deals with the calling convention.

use super::values;
use super::values::ResultLayout;
use inkwell::AddressSpace;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::types::{AnyType, BasicTypeEnum, VectorType};
use inkwell::values::{BasicValue, BasicValueEnum, FunctionValue, IntValue, PointerValue};

/// The name of the function, which takes the address of the words that receive the result.
pub(super) const NAME: &str = "irlens.caller";

const MAX_WORDS: usize = 4096;
/// An empty struct takes no word.
const MAX_PARTS: usize = 16 * MAX_WORDS;

/// The attributes by which a pointer stands for a value that lies behind it.
const INDIRECT: [&str; 5] = ["byval", "sret", "byref", "inalloca", "preallocated"];

pub(super) enum Arguments<'a> {
    /// For `main`: the program's name, and its arguments.
    Command(&'a str, &'a [String]),
    Values(&'a [String]),
}

struct Caller<'a, 'c> {
    context: &'c Context,
    module: &'a Module<'c>,
    builder: Builder<'c>,
    result: PointerValue<'c>,
    words: usize,
    parts: usize,
}

/// An error that keeps `?` short in the presence of two kinds.
struct CallError(String);

impl From<BuilderError> for CallError {
    fn from(error: BuilderError) -> Self {
        Self(error.to_string())
    }
}

pub(super) fn add<'c>(
    context: &'c Context,
    module: &Module<'c>,
    callee: FunctionValue<'c>,
    arguments: Arguments,
) -> Result<ResultLayout, String> {
    let pointer = context.ptr_type(AddressSpace::default());
    let function =
        module.add_function(NAME, context.void_type().fn_type(&[pointer.into()], false), None);
    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(function, ""));
    let result = function.get_first_param().expect("it has one").into_pointer_value();
    let mut caller = Caller { context, module, builder, result, words: 0, parts: 0 };
    caller.call(callee, arguments).map_err(|CallError(why)| {
        format!("cannot call `@{}`: {why}", callee.get_name().to_string_lossy())
    })
}

impl<'c> Caller<'_, 'c> {
    fn call(
        &mut self,
        callee: FunctionValue<'c>,
        arguments: Arguments,
    ) -> Result<ResultLayout, CallError> {
        let signature = callee.get_type().print_to_string().to_string();
        let mut words = signature.split([' ', ',', '(', ')']);
        if words.any(|word| ["x86_amx", "target"].contains(&word)) {
            return Err(CallError(format!("values of `{signature}` cannot be passed or shown")));
        }
        let values = match arguments {
            Arguments::Command(program, words) => self.command(callee, program, words)?,
            Arguments::Values(texts) => self.values(callee, texts)?,
        };
        let values: Vec<_> = values.into_iter().map(Into::into).collect();
        let call = self.builder.build_call(callee, &values, "")?;
        call.set_call_convention(callee.get_call_conventions());
        let shape = match call.try_as_basic_value().basic() {
            Some(value) => self.store(value)?,
            None => ResultLayout::Void,
        };
        self.builder.build_return(None)?;
        Ok(shape)
    }

    /// `argc`, `argv` and an empty `envp`, as far as `main` takes them.
    fn command(
        &self,
        main: FunctionValue<'c>,
        program: &str,
        words: &[String],
    ) -> Result<Vec<BasicValueEnum<'c>>, CallError> {
        let pointer = self.context.ptr_type(AddressSpace::default());
        let words = [program].into_iter().chain(words.iter().map(String::as_str));
        let mut strings: Vec<_> = words.map(|word| self.string(word)).collect();
        let count = strings.len() as u64;
        strings.push(pointer.const_null());
        let argument = |(place, parameter): (usize, BasicValueEnum<'c>)| match (place, parameter) {
            (0, BasicValueEnum::IntValue(argc)) => {
                Ok(argc.get_type().const_int(count, false).into())
            }
            (1 | 2, _) if parameter.get_type() == pointer.into() => {
                let strings = if place == 1 { &strings[..] } else { &strings[strings.len() - 1..] };
                Ok(self.global(pointer.const_array(strings).into()).into())
            }
            _ => Err(CallError("its parameters are not those of C's `main`".into())),
        };
        main.get_param_iter().enumerate().map(argument).collect()
    }

    fn values(
        &self,
        callee: FunctionValue<'c>,
        texts: &[String],
    ) -> Result<Vec<BasicValueEnum<'c>>, CallError> {
        let types: Vec<_> = callee.get_param_iter().map(|parameter| parameter.get_type()).collect();
        // A comma parts lanes, or else arguments.
        let parted: Vec<_> =
            texts.iter().flat_map(|it| it.split_terminator(',')).map(Into::into).collect();
        let texts =
            if parted.len() == types.len() && texts.len() != types.len() { &parted } else { texts };
        if types.len() != texts.len() {
            let names: Vec<_> = types.iter().map(|ty| ty.print_to_string().to_string()).collect();
            let (wanted, given) = (names.join(", "), texts.join(", "));
            return Err(CallError(format!("it takes ({wanted}), and was given ({given})")));
        }
        let value = |(place, (ty, text)): (usize, (BasicTypeEnum<'c>, &String))| {
            let has = |name: &&&str| {
                let kind = Attribute::get_named_enum_kind_id(name);
                callee.get_enum_attribute(AttributeLoc::Param(place as u32), kind).is_some()
            };
            let value = match INDIRECT.iter().find(has) {
                Some(attribute) => Err(format!("a `{attribute}` parameter cannot be given")),
                None => self.value(ty, text),
            };
            value.map_err(|why| CallError(format!("argument {}: {why}", place + 1)))
        };
        types.into_iter().zip(texts).enumerate().map(value).collect()
    }

    fn value(&self, ty: BasicTypeEnum<'c>, text: &str) -> Result<BasicValueEnum<'c>, String> {
        Ok(match ty {
            BasicTypeEnum::IntType(ty) => {
                ty.const_int_arbitrary_precision(&values::integer(text, ty.get_bit_width())?).into()
            }
            BasicTypeEnum::FloatType(ty) => ty.const_float(values::float(text)?).into(),
            BasicTypeEnum::PointerType(ty) if text == "null" => ty.const_null().into(),
            BasicTypeEnum::PointerType(ty) if ty.get_address_space() == AddressSpace::default() => {
                self.string(text).into()
            }
            BasicTypeEnum::VectorType(ty) if text.split(',').count() == ty.get_size() as usize => {
                let lanes =
                    text.split(',').map(|lane| self.value(ty.get_element_type(), lane.trim()));
                VectorType::const_vector(&lanes.collect::<Result<Vec<_>, _>>()?).into()
            }
            BasicTypeEnum::VectorType(ty) => {
                return Err(format!("it takes {} elements, with commas between", ty.get_size()));
            }
            _ => {
                return Err(format!(
                    "a value of `{}` cannot be given",
                    ty.print_to_string().to_string()
                ));
            }
        })
    }

    fn string(&self, text: &str) -> PointerValue<'c> {
        self.global(self.context.const_string(text.as_bytes(), true).into())
    }

    fn global(&self, value: BasicValueEnum<'c>) -> PointerValue<'c> {
        let global = self.module.add_global(value.get_type(), None, "irlens.argument");
        global.set_initializer(&value);
        global.set_linkage(Linkage::Internal);
        global.as_pointer_value()
    }

    /// Stores each scalar of `value` in whole words, in order.
    fn store(&mut self, value: BasicValueEnum<'c>) -> Result<ResultLayout, CallError> {
        let word = self.context.i64_type();
        Ok(match value {
            BasicValueEnum::IntValue(value) => {
                self.store_integer(value)?;
                ResultLayout::Integer(value.get_type().get_bit_width())
            }
            BasicValueEnum::FloatValue(value) => {
                let double = self.builder.build_float_cast(value, self.context.f64_type(), "")?;
                self.store_integer(
                    self.builder.build_bit_cast(double, word, "")?.into_int_value(),
                )?;
                if value.get_type() == self.context.f32_type() {
                    ResultLayout::Float
                } else {
                    ResultLayout::Double
                }
            }
            BasicValueEnum::PointerValue(value) => {
                self.store_integer(self.builder.build_ptr_to_int(value, word, "")?)?;
                ResultLayout::Pointer
            }
            BasicValueEnum::StructValue(value) => self.store_parts(
                ("{ ", " }"),
                value.get_type().count_fields(),
                |builder, index| builder.build_extract_value(value, index, ""),
            )?,
            BasicValueEnum::ArrayValue(value) => {
                self.store_parts(("[", "]"), value.get_type().len(), |builder, index| {
                    builder.build_extract_value(value, index, "")
                })?
            }
            BasicValueEnum::VectorValue(value) => {
                self.store_parts(("<", ">"), value.get_type().get_size(), |builder, index| {
                    builder.build_extract_element(value, word.const_int(index.into(), false), "")
                })?
            }
            BasicValueEnum::ScalableVectorValue(_) => {
                return Err(CallError("a scalable vector cannot be shown".into()));
            }
        })
    }

    fn store_parts(
        &mut self,
        brackets: (&'static str, &'static str),
        count: u32,
        extract: impl Fn(&Builder<'c>, u32) -> Result<BasicValueEnum<'c>, BuilderError>,
    ) -> Result<ResultLayout, CallError> {
        self.parts += count as usize;
        if self.parts > MAX_PARTS {
            return Err(CallError(format!("its result is past the limit of {MAX_PARTS} parts")));
        }
        let parts = (0..count).map(|index| self.store(extract(&self.builder, index)?));
        Ok(ResultLayout::Group(brackets, parts.collect::<Result<_, _>>()?))
    }

    fn store_integer(&mut self, value: IntValue<'c>) -> Result<(), CallError> {
        let (word, ty) = (self.context.i64_type(), value.get_type());
        for shift in (0..ty.get_bit_width()).step_by(64) {
            if self.words == MAX_WORDS {
                return Err(CallError(format!(
                    "its result is past the limit of {MAX_WORDS} words"
                )));
            }
            let part = self.builder.build_right_shift(
                value,
                ty.const_int(shift.into(), false),
                false,
                "",
            )?;
            let part = self.builder.build_int_cast_sign_flag(part, word, false, "")?;
            let index = word.const_int(self.words as u64, false);
            // SAFETY: the buffer has as many words as the shape of the result.
            let slot = unsafe { self.builder.build_gep(word, self.result, &[index], "")? };
            self.builder.build_store(slot, part.as_basic_value_enum())?;
            self.words += 1;
        }
        Ok(())
    }
}
