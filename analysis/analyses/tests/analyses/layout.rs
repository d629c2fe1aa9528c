use std::fmt::Write;

use fastrand::Rng;
use ir::Opcode;
use irlens_analyses::layout::Layout;
use syntax::TextSize;
use testing::llvm;

/// The offset that each `getelementptr` of the text's last function adds.
fn offsets(text: &str) -> Vec<Option<i64>> {
    let document = document::parse(text);
    let context = document.context_at(TextSize::of(text.trim_end()) - TextSize::new(1)).unwrap();
    let (layout, body) = (Layout::new(&context), context.item.item().body().unwrap());
    let steps = body.instructions.iter().filter(|it| it.opcode == Opcode::GetElementPtr);
    steps.map(|step| layout.step(step)?.constant_offset()).collect()
}

fn random_type(random: &mut Rng, depth: u32) -> String {
    const SCALARS: &str = "i1,i8,i16,i24,i32,i64,i96,i128,i256,half,float,double,fp128,x86_fp80,ptr,\
        ptr addrspace(3),<2 x i8>,<3 x i16>,<3 x float>,<2 x i32>,<8 x float>,<2 x ptr>,<9 x i1>";
    match if depth == 0 { 9 } else { random.u8(..6) } {
        0 => format!("[{} x {}]", random.u8(..4), random_type(random, depth - 1)),
        kind @ (1 | 2) => {
            let fields: Vec<_> =
                (0..random.u8(..5)).map(|_| random_type(random, depth - 1)).collect();
            if kind == 1 {
                format!("{{ {} }}", fields.join(", "))
            } else {
                format!("<{{ {} }}>", fields.join(", "))
            }
        }
        _ => random.choice(SCALARS.split(',').collect::<Vec<_>>()).unwrap().into(),
    }
}

#[test]
fn sizes_and_offsets_agree_with_llvm() {
    const TRIPLES: &str = "x86_64 x86_64-pc-linux-gnux32 i686-pc-linux-gnu i686-pc-windows-msvc \
        i686-apple-darwin aarch64 aarch64_be arm64_32-apple-watchos armv7-none-linux-gnueabihf riscv32 riscv64 \
        amdgcn nvptx nvptx64 wasm32 wasm64 powerpc powerpc64le mips mips64el s390x sparc sparcv9 \
        loongarch64 bpfel avr msp430";
    let triples = TRIPLES.split(' ').map(|triple| format!("target triple = \"{triple}\""));
    let written = ["", "E-p:32:64-i32:16-a:64-v64:16", "e-p3:16:16-i64:64-f80:32-i128:32"];
    let mut random = Rng::with_seed(7);
    for header in triples.chain(written.map(|layout| format!("target datalayout = \"{layout}\""))) {
        let mut text = format!("{header}\ndefine void @f(ptr %p) {{\n");
        for n in 0..60 {
            let (ty, indices) =
                (random_type(&mut random, 2), if n % 2 == 0 { "i32 1" } else { "i32 0, i32 1" });
            writeln!(text, "%g{n} = getelementptr {{ i8, {ty} }}, ptr %p, {indices}\nstore volatile i8 0, ptr %g{n}").unwrap();
        }
        text += "ret void\n}\n";
        let bytes = llvm::run("opt", &["-S", "-passes=instcombine"], &text).exits(0).stdout;
        let steps = bytes.lines().filter(|line| line.contains("getelementptr"));
        let expected: Vec<_> = steps.map(|line| line.rsplit(' ').next()?.parse().ok()).collect();
        assert_eq!(offsets(&text), expected, "{text}");
    }
}

#[test]
fn types_without_a_size_have_none_and_take_no_time() {
    let mut types = "%opaque = type opaque\n%cycle = type { i8, %cycle }\n%double0 = type { i8 }\n%deep0 = type { i8 }\n".to_owned();
    for n in 1..=100 {
        writeln!(types, "%double{n} = type {{ %double{0}, %double{0} }}", n - 1).unwrap();
    }
    for n in 1..=20_000 {
        writeln!(types, "%deep{n} = type {{ %deep{} }}", n - 1).unwrap();
    }
    let tried = [
        "%double40",
        "%opaque",
        "%cycle",
        "%double100",
        "%deep20000",
        "<vscale x 2 x i8>",
        "[9223372036854775807 x i64]",
    ];
    let steps: String = tried.map(|ty| format!("getelementptr {ty}, ptr %p, i64 1\n")).concat();
    let found = offsets(&format!("{types}define void @f(ptr %p) {{\n{steps}ret void\n}}\n"));
    assert_eq!(found, [Some(1 << 40), None, None, None, None, None, None]);
}
