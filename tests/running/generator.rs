//! Random functions that compute with every kind of scalar and vector, and hash what they compute.

use fastrand::Rng;
use itertools::Itertools;

const INTEGERS: [&str; 10] = ["i1", "i7", "i8", "i16", "i32", "i32", "i33", "i64", "i128", "i200"];
const FLOATS: [&str; 7] = ["half", "float", "float", "double", "double", "x86_fp80", "fp128"];
const VECTORS: [&str; 6] =
    ["<4 x i8>", "<2 x i32>", "<8 x i1>", "<3 x i16>", "<2 x i64>", "<2 x float>"];
/// The types that have no padding, and for which any bits are a value.
const STORED: [&str; 10] =
    ["i8", "i16", "i32", "i64", "i128", "float", "double", "<4 x i8>", "<2 x i32>", "<8 x i1>"];
const STATEMENTS: usize = 24;

/// Defines `@f0` to `@f{count - 1}`, each an `i64 ()`.
pub fn module(seed: u64, count: usize) -> String {
    let mut function = Function {
        random: Rng::with_seed(seed),
        text: String::new(),
        values: Vec::new(),
        names: 0,
        block: 0,
    };
    (0..count).map(|index| function.generate(index)).collect()
}

struct Function {
    random: Rng,
    text: String,
    /// The values that dominate the next instruction, each with its type.
    values: Vec<(String, String)>,
    names: usize,
    block: usize,
}

/// The number of lanes, if it is a vector, and the scalar.
fn parts(ty: &str) -> (Option<u32>, &str) {
    let vector = ty.trim_matches(['<', '>']).split_once(" x ");
    vector.map_or((None, ty), |(lanes, scalar)| (lanes.parse().ok(), scalar))
}

fn with_scalar(ty: &str, scalar: &str) -> String {
    parts(ty).0.map_or(scalar.into(), |lanes| format!("<{lanes} x {scalar}>"))
}

fn width(ty: &str) -> u32 {
    match parts(ty).1 {
        "half" => 16,
        "float" => 32,
        "double" => 64,
        scalar => scalar
            .trim_start_matches("x86")
            .trim_start_matches(|it: char| !it.is_ascii_digit())
            .parse()
            .unwrap(),
    }
}

fn is_float(ty: &str) -> bool {
    !parts(ty).1.starts_with('i')
}

impl Function {
    fn generate(&mut self, index: usize) -> String {
        self.values.clear();
        self.text = format!("define i64 @f{index}() {{\n");
        self.start_block();
        self.text +=
            "  %memory = alloca [48 x i8], align 16\n  %hidden = alloca [32 x i8], align 64\n";
        self.text += "  call void @llvm.memset(ptr %memory, i8 93, i64 48, i1 false)\n";
        (0..STATEMENTS).for_each(|_| self.statement(true));
        let hash = self.values.clone().iter().fold("0".into(), |hash: String, (ty, value)| {
            let word = self.word(ty, value);
            let mixed = self.temporary(format!("mul i64 {hash}, 1099511628211"));
            self.temporary(format!("add i64 {mixed}, {word}"))
        });
        format!("{}  ret i64 {hash}\n}}\n", self.text)
    }

    /// All the bits of a value, folded into an `i64`.
    fn word(&mut self, ty: &str, value: &str) -> String {
        let bits = width(ty) * parts(ty).0.unwrap_or(1);
        let integer = self.temporary(format!("bitcast {ty} {value} to i{bits}"));
        let wide = self.temporary(format!("zext i{bits} {integer} to i256"));
        let words = self.temporary(format!("bitcast i256 {wide} to <4 x i64>"));
        self.temporary(format!("call i64 @llvm.vector.reduce.xor(<4 x i64> {words})"))
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn word_of<'a>(&mut self, words: &'a str) -> &'a str {
        self.pick(&words.split(' ').collect_vec())
    }

    /// Mostly none, since each flag is a chance of poison.
    fn flag(&mut self, flags: &'static str) -> &'static str {
        if self.random.usize(..10) == 0 { self.word_of(flags) } else { "" }
    }

    fn temporary(&mut self, instruction: String) -> String {
        self.names += 1;
        self.text += &format!("  %v{} = {instruction}\n", self.names);
        format!("%v{}", self.names)
    }

    fn define(&mut self, ty: &str, instruction: String) -> String {
        let name = self.temporary(instruction);
        self.values.push((ty.into(), name.clone()));
        name
    }

    fn start_block(&mut self) {
        self.names += 1;
        self.label(self.names);
    }

    fn label(&mut self, block: usize) {
        self.block = block;
        self.text += &format!("b{block}:\n");
    }

    fn constant(&mut self, ty: &str) -> String {
        if let (Some(lanes), scalar) = parts(ty) {
            return format!(
                "<{}>",
                (0..lanes).map(|_| format!("{scalar} {}", self.constant(scalar))).join(", ")
            );
        }
        let bits = width(ty).min(127);
        let least = -(1i128 << (bits - 1));
        match self.random.usize(..4) {
            0 => [0, -1, least, !least][self.random.usize(..4)],
            1 => self.random.i128(-9..10).clamp(least, !least),
            _ => self.random.i128(least..=!least),
        }
        .to_string()
    }

    /// An earlier value, or a new one that the optimizer may or may not see through.
    fn operand(&mut self, ty: &str) -> String {
        let known = self
            .values
            .iter()
            .filter(|(own, _)| own == ty)
            .map(|(_, name)| name.clone())
            .collect_vec();
        if !known.is_empty() && self.random.usize(..4) > 0 {
            return known[self.random.usize(..known.len())].clone();
        }
        let constant = if is_float(ty) {
            let integers = with_scalar(ty, "i16");
            let [above, below] = [(); 2].map(|()| self.constant(&integers));
            let [above, below] =
                [above, below].map(|it| self.temporary(format!("sitofp {integers} {it} to {ty}")));
            let opcode = self.word_of("fadd fdiv");
            self.temporary(format!("{opcode} {ty} {above}, {below}"))
        } else {
            self.constant(ty)
        };
        if self.random.bool() {
            return constant;
        }
        self.text += &format!("  store volatile {ty} {constant}, ptr %hidden\n");
        self.define(ty, format!("load volatile {ty}, ptr %hidden"))
    }

    fn any_type(&mut self) -> &'static str {
        let kinds: [&[&str]; 4] = [&INTEGERS, &INTEGERS, &FLOATS, &VECTORS];
        let kind = kinds[self.random.usize(..4)];
        self.pick(kind)
    }

    fn statement(&mut self, may_nest: bool) {
        let ty = self.any_type();
        match self.random.usize(..14) {
            0..=5 if is_float(ty) => self.float(ty),
            0..=3 => self.integer(ty),
            4..=5 => self.intrinsic(ty),
            6..=7 => self.cast(ty),
            8 => self.select(ty),
            9 => self.lanes(),
            10..=11 => self.memory(),
            12 if may_nest => self.branch(ty),
            13 if may_nest => self.repeat(ty),
            _ => self.select(ty),
        }
    }

    fn integer(&mut self, ty: &str) {
        let opcode = self.word_of("add sub mul and or xor shl lshr ashr udiv sdiv urem srem");
        let (a, mut b) = (self.operand(ty), self.operand(ty));
        let flag = self.flag(match opcode {
            "add" | "sub" | "mul" | "shl" => "nsw nuw",
            "lshr" | "ashr" | "udiv" | "sdiv" => "exact",
            "or" => "disjoint",
            _ => "",
        });
        let each = |number: u32| {
            parts(ty).0.map_or(number.to_string(), |_| format!("splat ({} {number})", parts(ty).1))
        };
        if opcode.contains("sh") {
            b = self.temporary(format!("urem {ty} {b}, {}", each(width(ty))));
        } else if opcode.ends_with("div") || opcode.ends_with("rem") {
            b = self.temporary(format!("or {ty} {b}, {}", each(1)));
        }
        self.define(ty, format!("{opcode} {flag} {ty} {a}, {b}"));
    }

    fn intrinsic(&mut self, ty: &str) {
        let [a, b, c] = [(); 3].map(|()| format!("{ty} {}", self.operand(ty)));
        let (name, arguments) = match self.random.usize(..7) {
            0 if width(ty).is_multiple_of(16) => ("bswap", a),
            0 | 1 => (self.word_of("ctpop bitreverse"), a),
            2 => {
                (self.word_of("ctlz cttz abs"), format!("{a}, i1 {}", self.random.usize(..8) == 0))
            }
            // LLVM 22 cannot compile a wider one.
            3 if width(ty) <= 128 => (self.word_of("fshl fshr"), format!("{a}, {b}, {c}")),
            4 => {
                let (name, flag) =
                    (self.word_of("sadd uadd ssub usub smul umul"), with_scalar(ty, "i1"));
                let pair = self.temporary(format!(
                    "call {{ {ty}, {flag} }} @llvm.{name}.with.overflow({a}, {b})"
                ));
                self.define(ty, format!("extractvalue {{ {ty}, {flag} }} {pair}, 0"));
                self.define(&flag, format!("extractvalue {{ {ty}, {flag} }} {pair}, 1"));
                return;
            }
            5 => {
                let (name, order) = (self.word_of("scmp ucmp"), with_scalar(ty, "i8"));
                self.define(&order, format!("call {order} @llvm.{name}({a}, {b})"));
                return;
            }
            _ => (
                self.word_of("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat"),
                format!("{a}, {b}"),
            ),
        };
        self.define(ty, format!("call {ty} @llvm.{name}({arguments})"));
    }

    fn float(&mut self, ty: &str) {
        let ([a, b, c], flag) = ([(); 3].map(|()| self.operand(ty)), self.flag("nnan ninf"));
        // For the other types, machine code calls functions that a C library may lack.
        let has_library = matches!(parts(ty).1, "float" | "double");
        let instruction = match self.random.usize(..if has_library { 8 } else { 4 }) {
            0 => format!("fneg {flag} {ty} {a}"),
            1..=3 => format!("{} {flag} {ty} {a}, {b}", self.word_of("fadd fsub fmul fdiv")),
            4 => format!("frem {flag} {ty} {a}, {b}"),
            5 => format!(
                "call {ty} @llvm.{}({ty} {a})",
                self.word_of("fabs sqrt floor ceil trunc round rint")
            ),
            6 => format!(
                "call {ty} @llvm.{}({ty} {a}, {ty} {b})",
                self.word_of("copysign minimum maximum minimumnum")
            ),
            _ => format!("call {ty} @llvm.fma({ty} {a}, {ty} {b}, {ty} {c})"),
        };
        self.define(ty, instruction);
    }

    fn cast(&mut self, from: &str) {
        let scalar = parts(self.any_type()).1;
        let (to, value) = (&with_scalar(from, scalar), self.operand(from));
        if width(to) * parts(to).0.unwrap_or(1) >= 256 {
            return;
        }
        let opcode = match (is_float(from), is_float(to), width(to).cmp(&width(from))) {
            (false, false, std::cmp::Ordering::Less) => format!("trunc {}", self.flag("nsw nuw")),
            (false, false, std::cmp::Ordering::Greater) if self.random.bool() => "sext".into(),
            (false, false, std::cmp::Ordering::Greater) => format!("zext {}", self.flag("nneg")),
            (true, true, std::cmp::Ordering::Less) => "fptrunc".into(),
            (true, true, std::cmp::Ordering::Greater) => "fpext".into(),
            (false, true, _) if width(from) <= 128 => self.word_of("sitofp uitofp").into(),
            (true, false, _) if width(to) <= 128 => {
                match self.word_of("fptosi fptosi.sat fptoui.sat") {
                    "fptosi" => "fptosi".into(),
                    name => {
                        return drop(
                            self.define(to, format!("call {to} @llvm.{name}({from} {value})")),
                        );
                    }
                }
            }
            _ => return drop(self.define(from, format!("freeze {from} {value}"))),
        };
        self.define(to, format!("{opcode} {from} {value} to {to}"));
    }

    fn select(&mut self, ty: &str) {
        let ([a, b, c], truth) = ([(); 3].map(|()| self.operand(ty)), with_scalar(ty, "i1"));
        let comparison = if is_float(ty) {
            format!(
                "fcmp {}",
                self.word_of("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une")
            )
        } else {
            format!(
                "icmp {} {}",
                self.flag("samesign"),
                self.word_of("eq ne ugt uge ult ule sgt sge slt sle")
            )
        };
        let condition = self.define(&truth, format!("{comparison} {ty} {a}, {b}"));
        self.define(ty, format!("select {truth} {condition}, {ty} {c}, {ty} {a}"));
    }

    fn lanes(&mut self) {
        let ty = self.pick(&VECTORS);
        let ((Some(lanes), scalar), [a, b]) = (parts(ty), [(); 2].map(|()| self.operand(ty)))
        else {
            return;
        };
        let (index, lane) = (self.random.u32(..lanes), self.operand(scalar));
        let mask = (0..lanes).map(|_| format!("i32 {}", self.random.u32(..2 * lanes))).join(", ");
        let reduction = self.word_of("add mul and or xor smax smin umax umin");
        match self.random.usize(..4) {
            0 => self.define(ty, format!("insertelement {ty} {a}, {scalar} {lane}, i32 {index}")),
            1 => self
                .define(ty, format!("shufflevector {ty} {a}, {ty} {b}, <{lanes} x i32> <{mask}>")),
            2 if !is_float(ty) => self
                .define(scalar, format!("call {scalar} @llvm.vector.reduce.{reduction}({ty} {a})")),
            _ => self.define(scalar, format!("extractelement {ty} {a}, i32 {index}")),
        };
    }

    fn address(&mut self) -> String {
        let index = self.operand("i8");
        let (index, flags) =
            (self.temporary(format!("and i8 {index}, 15")), self.word_of(" inbounds nuw nusw"));
        self.temporary(format!("getelementptr {flags} [2 x i8], ptr %memory, i8 {index}, i32 1"))
    }

    fn memory(&mut self) {
        let (ty, address) = (self.pick(&STORED), self.address());
        let (value, other, size) = (self.operand(ty), self.address(), self.random.usize(..16));
        match self.random.usize(..5) {
            0 => {
                self.text += &format!(
                    "  call void @llvm.memmove(ptr {address}, ptr {other}, i64 {size}, i1 false)\n"
                )
            }
            1 | 2 => self.text += &format!("  store {ty} {value}, ptr {address}, align 1\n"),
            _ => drop(self.define(ty, format!("load {ty}, ptr {address}, align 1"))),
        }
    }

    /// A few statements whose values end with them, and one value of `ty` that comes out.
    fn nested(&mut self, ty: &str) -> String {
        let known = self.values.len();
        (0..3).for_each(|_| self.statement(false));
        if is_float(ty) {
            self.float(ty)
        } else {
            self.integer(ty)
        }
        self.values.split_off(known).pop().unwrap().1
    }

    fn branch(&mut self, ty: &str) {
        let (condition, skipped) = (self.operand("i1"), self.operand(ty));
        let (before, inside, after) = (self.block, self.names + 1, self.names + 2);
        self.names = after;
        self.text += &format!("  br i1 {condition}, label %b{inside}, label %b{after}\n");
        self.label(inside);
        let computed = self.nested(ty);
        self.text += &format!("  br label %b{after}\n");
        self.label(after);
        self.define(ty, format!("phi {ty} [ {skipped}, %b{before} ], [ {computed}, %b{inside} ]"));
    }

    fn repeat(&mut self, ty: &str) {
        let (first, trips) = (self.operand(ty), self.random.usize(1..20));
        let (before, body, after) = (self.block, self.names + 1, self.names + 2);
        self.names = after;
        self.text += &format!("  br label %b{body}\n");
        self.label(body);
        let count =
            self.define("i32", format!("phi i32 [ 0, %b{before} ], [ %count{body}, %b{body} ]"));
        self.define(ty, format!("phi {ty} [ {first}, %b{before} ], [ %carried{body}, %b{body} ]"));
        let computed = self.nested(ty);
        self.text += &format!(
            "  %carried{body} = bitcast {ty} {computed} to {ty}\n  %count{body} = add nuw i32 {count}, 1\n"
        );
        let is_done = self.temporary(format!("icmp eq i32 {count}, {trips}"));
        self.text += &format!("  br i1 {is_done}, label %b{after}, label %b{body}\n");
        self.label(after);
    }
}
