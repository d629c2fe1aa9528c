//! Random valid modules, with one statement on each line.

use fastrand::Rng;

pub struct Program {
    pub lines: Vec<String>,
    /// The lines of each function.
    pub functions: Vec<std::ops::Range<usize>>,
}

impl Program {
    pub fn new(random: &mut Rng, function_count: usize) -> Self {
        let header = [
            "%pair = type { i32, double }",
            "%outer = type { i8, %pair }",
            "@table = global [2 x i32] [i32 1, i32 2]",
            "@text = private constant [3 x i8] c\"hi\\00\"",
        ];
        let mut program = Self { lines: header.map(String::from).into(), functions: Vec::new() };
        for index in 0..function_count {
            let start = program.lines.len();
            program.lines.extend(function(random, index, function_count).lines().map(String::from));
            program.functions.push(start..program.lines.len());
        }
        let footer = [
            "declare i32 @puts(ptr)",
            "attributes #0 = { nounwind }",
            "!0 = !{!1}",
            "!1 = !{i32 1}",
        ];
        program.lines.extend(footer.map(String::from));
        program
    }

    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [line, "\n"]).collect()
    }
}

fn function(random: &mut Rng, index: usize, count: usize) -> String {
    let mut text =
        format!("; function {index}\ndefine i32 @f{index}(i32 %n, ptr %p) #0 {{\nentry:\n");
    text += "  %start = add i32 %n, 1\n";
    let mut last = "%start".to_owned();
    for step in 0..random.usize(1..4) {
        let opcode = random.choice(["add", "mul", "xor", "sub"]).unwrap();
        let (constant, callee) = (random.u32(1..100), random.usize(..count));
        text += &format!(
            "  %wide{step} = zext i32 {last} to i64
  %field{step} = getelementptr %outer, ptr %p, i64 %wide{step}, i32 1, i32 1
  store double 0.5, ptr %field{step}, !note !0
  %whole{step} = load %outer, ptr %p
  %part{step} = extractvalue %outer %whole{step}, 1, 0
  %test{step} = icmp slt i32 %part{step}, {constant}
  br i1 %test{step}, label %then{step}, label %join{step}
then{step}:
  %called{step} = call i32 @f{callee}(i32 {last}, ptr @table)
  %inner{step} = {opcode} i32 %called{step}, {constant}
  br label %join{step}
join{step}:
  %merged{step} = phi i32 [ %inner{step}, %then{step} ], [ {last}, %{} ]
",
            if step == 0 { "entry".into() } else { format!("join{}", step - 1) },
        );
        last = format!("%merged{step}");
    }
    text + &format!("  ret i32 {last}\n}}\n")
}
