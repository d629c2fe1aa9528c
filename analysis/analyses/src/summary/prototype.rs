//! How a function takes its arguments and gives its result.

use ir::{Argument, Attribute, CallingConvention, Function, Operation, Type};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use syntax::language::ABI_ATTRIBUTES;

use super::shape::Shapes;
use super::{ShapeId, Summary};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Prototype {
    convention: u32,
    pub result: Passed,
    pub parameters: Box<[Passed]>,
    pub is_variadic: bool,
}

/// A parameter, an argument or a result.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Passed {
    pub shape: ShapeId,
    pub attributes: Box<[AbiAttribute]>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct AbiAttribute {
    pub name: Box<str>,
    /// The type of what is passed in memory.
    pub pointee: Option<ShapeId>,
}

impl Prototype {
    pub(super) fn of_function(function: &Function, shapes: &mut Shapes) -> Self {
        let signature = &function.signature;
        let parameters = signature.parameters.iter().zip(&function.parameters);
        Self {
            convention: function.convention.0,
            result: Passed::new(&signature.result, &function.result_attributes, shapes),
            parameters: parameters
                .map(|(ty, it)| Passed::new(ty, &it.attributes, shapes))
                .collect(),
            is_variadic: signature.is_variadic,
        }
    }

    pub(super) fn of_call(operation: &Operation, shapes: &mut Shapes) -> Option<Self> {
        let call = operation.call()?;
        let arguments = operation.arguments().iter().zip(&call.arguments);
        Some(Self {
            convention: call.convention.0,
            result: Passed::new(&operation.ty, &call.result_attributes, shapes),
            parameters: arguments
                .map(|(it, own)| Passed::new(&it.ty, &own.attributes, shapes))
                .collect(),
            is_variadic: false,
        })
    }

    pub fn convention(&self) -> CallingConvention {
        CallingConvention(self.convention)
    }

    /// Whether it is how C declares a function without a prototype.
    pub fn is_unprototyped(&self) -> bool {
        self.is_variadic && self.parameters.is_empty()
    }

    /// Writes, say, `i64 (ptr byval(%Triple), i8 zeroext)`.
    pub fn text(&self, summary: &Summary) -> String {
        let parameters = self.parameters.iter().map(|it| it.text(summary));
        let parameters = parameters.chain(self.is_variadic.then(|| "...".into())).join(", ");
        let result = self.result.attributes.iter().map(|it| &*it.name);
        let result = result.chain([&*summary.shape(self.result.shape).text]).join(" ");
        format!("{result} ({parameters})")
    }
}

impl Passed {
    fn new(ty: &Type, attributes: &[Attribute], shapes: &mut Shapes) -> Self {
        let shape = shapes.of(ty);
        let abi = attributes.iter().filter_map(|attribute| {
            let (name, argument) =
                ABI_ATTRIBUTES.into_iter().find_map(|it| Some((it, attribute.keyword(it)?)))?;
            let pointee =
                if let Argument::Type(ty) = argument { Some(shapes.of(ty)) } else { None };
            Some(AbiAttribute { name: name.into(), pointee })
        });
        Self { shape, attributes: abi.collect() }
    }

    pub fn attribute(&self, name: &str) -> Option<&AbiAttribute> {
        self.attributes.iter().find(|attribute| *attribute.name == *name)
    }

    pub fn text(&self, summary: &Summary) -> String {
        let attributes = self.attributes.iter().map(|it| match it.pointee {
            Some(pointee) => format!(" {}({})", it.name, summary.shape(pointee).text),
            None => format!(" {}", it.name),
        });
        format!("{}{}", summary.shape(self.shape).text, attributes.format(""))
    }
}
