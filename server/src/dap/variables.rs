//! Values and memory, as the tree that a debugger shows.

use emmy_dap_types::types::Variable;
use interpret::{Byte, Kind, Location, Machine, Pointer, Shape, Value};
use ir::{Body, Definition, Entity, Id, Key, Namespace, Opcode, Type, ValueId};
use itertools::Itertools;

use crate::running::Linked;

/// The most children that a node shows.
const MAX_CHILDREN: usize = 1000;
/// The largest value that is read from memory at once, in bytes.
const MAX_READ: u64 = 1 << 16;
const MAX_TEXT: usize = 120;
const ROW_BYTES: u64 = 16;

#[derive(Clone)]
pub(super) struct Typed {
    pub shape: Shape,
    pub value: Value,
    /// For a pointer, the type that the program uses it for, if that shows.
    pub pointee: Option<Shape>,
}

/// Something that the client can expand.
pub(super) enum Node {
    /// The values of the call at this position in the stack.
    Locals(usize),
    /// The variables that the call's function names.
    Globals(usize),
    Value(Typed),
    Bytes(Pointer),
}

/// The nodes that the client has been told of since the program stopped.
pub(super) struct Tree<'p> {
    pub linked: &'p Linked,
    nodes: Vec<Node>,
    pointers: Vec<Pointer>,
}

/// A value of a running call, once it has been computed.
pub(super) fn local(machine: &Machine, frame: usize, id: ValueId) -> Option<Typed> {
    let place = machine.program().place(machine.stack().nth(frame)?);
    let (body, shape) =
        (place.item.item().body()?, |ty| machine.program().shape(place.module, ty).ok());
    let value = machine.value(frame, id).filter(|value| **value != Value::Void)?.clone();
    let pointee = body[id].ty.is_pointer().then(|| pointee(body, id)).flatten().and_then(shape);
    Some(Typed { shape: shape(&body[id].ty)?, value, pointee })
}

pub(super) fn global(machine: &Machine, module: usize, key: Key) -> Option<Typed> {
    let program = machine.program();
    let symbol = program.find(module, key)?;
    let place = program.place(program.location(symbol));
    let (entity, shape) = (&place.item.item().entity, |ty| program.shape(place.module, ty).ok());
    let pointee = if let Entity::Variable(variable) = entity { shape(&variable.ty) } else { None };
    Some(Typed {
        shape: shape(&entity.symbol()?.ty)?,
        value: program.address(symbol)?.into(),
        pointee,
    })
}

/// What a pointer was allocated as, or else what it is first used for.
fn pointee(body: &Body, id: ValueId) -> Option<&Type> {
    if let Definition::Instruction(own) = body[id].definition
        && body[own].opcode == Opcode::Alloca
    {
        return Some(body[own].written_type());
    }
    body.instructions.iter().find_map(|user| match (user.opcode, &*user.operands) {
        (Opcode::Load, [address]) if address.value() == Some(id) => Some(&user.ty),
        (Opcode::Store, [value, address]) if address.value() == Some(id) => Some(&value.ty),
        (Opcode::GetElementPtr, [base, _, _, ..]) if base.value() == Some(id) => {
            Some(user.written_type())
        }
        _ => None,
    })
}

impl Typed {
    /// What a pointer points to.
    pub fn target(&self, machine: &Machine) -> Option<Self> {
        let (Value::Pointer(pointer), Some(shape)) = (&self.value, &self.pointee) else {
            return None;
        };
        let value = machine
            .memory
            .peek(*pointer, Some(shape).filter(|it| (1..=MAX_READ).contains(&it.size))?)?;
        Some(Self { shape: shape.clone(), value, pointee: None })
    }

    /// The value on one line. A pointer shows what it leads to.
    pub fn text(&self, machine: &Machine) -> String {
        let own = match (&self.value, &self.shape.kind) {
            (Value::Pointer(pointer), _) if !pointer.is_null() => {
                self.pointer_text(*pointer, machine)
            }
            (Value::List(bytes), Kind::Array(element, _))
                if element.kind == Kind::Integer(8) && self.value.is_defined() =>
            {
                format!(
                    "c\"{}\"",
                    syntax::literal::escape(&Vec::from_iter(
                        bytes.iter().map(|it| it.low_bits() as u8)
                    ))
                )
            }
            (value, _) => self.shape.show(value),
        };
        if own.len() <= MAX_TEXT {
            own
        } else {
            format!("{}…", &own[..own.floor_char_boundary(MAX_TEXT)])
        }
    }

    fn pointer_text(&self, pointer: Pointer, machine: &Machine) -> String {
        let (program, address) = (machine.program(), self.shape.show(&self.value));
        let Some(object) = machine.memory.view(pointer) else { return address };
        let offset = pointer.address.wrapping_sub(object.start.address).cast_signed();
        let global = program
            .symbol_at(&machine.memory, pointer)
            .map(|it| program.place(program.location(it)));
        let name = match global.as_ref().and_then(|place| place.item.name()) {
            Some(name) if offset == 0 => name.into(),
            Some(name) => format!("{name}{offset:+}"),
            None => address,
        };
        match self.target(machine) {
            Some(target) => format!("{name} → {}", target.text(machine)),
            None if !object.is_alive => format!("{name} (dangling)"),
            None if !(0..object.size.max(1)).contains(&offset.cast_unsigned()) => {
                format!("{name} (out of bounds)")
            }
            None => name,
        }
    }
}

impl<'p> Tree<'p> {
    pub fn new(linked: &'p Linked) -> Self {
        Self { linked, nodes: Vec::new(), pointers: Vec::new() }
    }

    pub fn add(&mut self, node: Node) -> i64 {
        self.nodes.push(node);
        self.nodes.len() as i64
    }

    /// The pointer that a `memoryReference` stands for.
    pub fn pointer(&self, reference: &str, machine: &Machine) -> Option<Pointer> {
        let address = u64::from_str_radix(reference.strip_prefix("0x")?, 16).ok()?;
        let shown = self.pointers.iter().find(|pointer| pointer.address == address);
        Some(shown.copied().unwrap_or_else(|| machine.memory.pointer_to(address)))
    }

    pub fn variable(&mut self, name: String, typed: Typed, machine: &Machine) -> Variable {
        let pointer = if let Value::Pointer(pointer) = typed.value {
            machine.memory.view(pointer).and(Some(pointer))
        } else {
            None
        };
        self.pointers.extend(pointer);
        let has_children = pointer.is_some() || typed.shape.is_list() || !typed.value.is_defined();
        Variable {
            evaluate_name: name.starts_with(['%', '@']).then(|| name.clone()),
            name,
            value: typed.text(machine),
            type_field: Some(typed.shape.to_string()),
            memory_reference: pointer.map(|pointer| format!("{:#x}", pointer.address)),
            variables_reference: if has_children { self.add(Node::Value(typed)) } else { 0 },
            ..Variable::default()
        }
    }

    pub fn children(&mut self, reference: i64, machine: &Machine) -> Option<Vec<Variable>> {
        let place = |frame| machine.stack().nth(frame).map(|at| machine.program().place(at));
        let named: Vec<(String, Typed)> = match self
            .nodes
            .get(usize::try_from(reference - 1).ok()?)?
        {
            &Node::Locals(frame) => {
                let item = place(frame)?.item.item();
                let values = item.body()?.values.entries();
                values
                    .filter_map(|(id, it)| {
                        Some((it.name.spelling(item.text()).into(), local(machine, frame, id)?))
                    })
                    .collect()
            }
            &Node::Globals(frame) => {
                let (place, is_global) =
                    (place(frame)?, |it: &&ir::Reference| it.key.namespace() == Namespace::Global);
                let names = place.item.references.iter().filter(is_global).unique_by(|it| it.key);
                let globals = names.filter_map(|it| {
                    Some((
                        place.item.text()[it.range].into(),
                        global(machine, place.module, it.key)?,
                    ))
                });
                globals.filter(|(_, typed)| typed.pointee.is_some()).collect()
            }
            Node::Value(typed) if typed.shape.is_list() => {
                let members =
                    typed.shape.members().zip(typed.value.members()).take(MAX_CHILDREN).enumerate();
                let member = |(index, ((_, shape), value)): (usize, ((u64, &Shape), &Value))| {
                    (
                        index.to_string(),
                        Typed { shape: shape.clone(), value: value.clone(), pointee: None },
                    )
                };
                members.map(member).collect()
            }
            Node::Value(typed) => return Some(self.details(&typed.clone(), machine)),
            &Node::Bytes(start) => return Some(rows(start, machine)),
        };
        Some(named.into_iter().map(|(name, typed)| self.variable(name, typed, machine)).collect())
    }

    /// Where poison or undefined bits come from, or what a pointer leads to.
    fn details(&mut self, typed: &Typed, machine: &Machine) -> Vec<Variable> {
        let mut details = Vec::new();
        let origin = match &typed.value {
            Value::Poison(poison) => {
                details.push(leaf("reason", poison.reason()));
                Some(poison.at)
            }
            &Value::Pointer(pointer) => machine.memory.view(pointer).map(|object| {
                details.extend(
                    typed.target(machine).map(|target| self.variable("*".into(), target, machine)),
                );
                let (offset, state) = (
                    pointer.address.wrapping_sub(object.start.address),
                    if object.is_alive { "" } else { ", no longer alive" },
                );
                details.push(leaf("object", format!("{}{state}", object.description)));
                details.push(leaf("offset", offset.cast_signed().to_string()));
                if !machine.memory.bytes(pointer, 1).is_empty() {
                    let variables_reference = self.add(Node::Bytes(pointer));
                    details.push(Variable {
                        variables_reference,
                        ..leaf("bytes", spell(&machine.memory.bytes(pointer, ROW_BYTES)))
                    });
                }
                object.made
            }),
            value => value.undef_origin(),
        };
        details.extend(origin.filter(|&at| at != Location::OUTSIDE).map(|at| {
            let spot = self.linked.spot(at);
            let unit = &self.linked.units[spot.unit];
            leaf(
                "made at",
                format!(
                    "line {}: {}",
                    unit.row(spot.range.start()),
                    unit.document.slice(spot.range)
                ),
            )
        }));
        details
    }

    /// The text to show beside each line of a call's function that has defined a value.
    pub fn inline_values(&self, frame: usize, machine: &Machine) -> Option<Vec<(u32, String)>> {
        let place = machine.program().place(machine.stack().nth(frame)?);
        let (body, document) = (place.item.body()?, &self.linked.units[place.module].document);
        let nearest = body.values.partition_point(|it| {
            it.name.range.start() + place.item.start <= place.range().start()
        });
        let near = body
            .values
            .entries()
            .filter(|(id, _)| id.index().abs_diff(nearest) <= MAX_CHILDREN / 2);
        let text = |(id, value): (ValueId, &ir::Value)| {
            let line = document.line_of(value.name.range.start() + place.item.start);
            Some((
                line,
                format!(
                    "{} = {}",
                    value.name.spelling(place.item.text()),
                    local(machine, frame, id)?.text(machine)
                ),
            ))
        };
        Some(near.filter_map(text).collect())
    }
}

fn leaf(name: &str, value: String) -> Variable {
    Variable { name: name.into(), value, ..Variable::default() }
}

/// Bytes in hexadecimal, with `??` for one that is not all defined and `pp` for poison.
fn spell(bytes: &[Byte]) -> String {
    let spell = |byte: &Byte| match byte {
        Byte::Bits { bits, undef: 0 } => format!("{bits:02x}"),
        Byte::Bits { .. } => "??".into(),
        Byte::Poison => "pp".into(),
    };
    bytes.iter().map(spell).join(" ")
}

fn rows(start: Pointer, machine: &Machine) -> Vec<Variable> {
    let bytes = machine.memory.bytes(start, ROW_BYTES * MAX_CHILDREN as u64);
    let rows = (0..).step_by(ROW_BYTES as usize).zip(bytes.chunks(ROW_BYTES as usize));
    rows.map(|(offset, row): (u64, _)| leaf(&format!("+{offset}"), spell(row))).collect()
}
