//! Strides, transactions and bank conflicts, against a simulation of one warp.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde_json::{Value, json};
use testing::Project;

use super::findings_in;

const RULES: &str = "uncoalesced-access,bank-conflict";
const KERNELS: usize = 150;

/// An index that is computed from the thread's, as IR and as its value in each lane.
struct Index {
    code: String,
    name: String,
    lanes: Vec<u32>,
}

impl Index {
    fn random(random: &mut fastrand::Rng) -> Self {
        let mut index =
            Self { code: String::new(), name: "%thread".into(), lanes: (0..32).collect() };
        for step in 0..random.usize(1..=3) {
            let small = random.u32(1..=6);
            let (operation, amount, apply): (_, _, fn(u32, u32) -> u32) = match random.u8(..8) {
                0 => ("lshr", small.min(2), |x, y| x >> y),
                1 => ("and", (4 << small) - 1, |x, y| x & y),
                2 => ("urem", 5 + 3 * small, |x, y| x % y),
                3 => ("xor", small, |x, y| x ^ y),
                4 => ("add", random.u32(..100), |x, y| x + y),
                5 => ("shl", small, |x, y| x << y),
                _ => ("mul", random.u32(2..=40), |x, y| x * y),
            };
            writeln!(index.code, "  %v{step} = {operation} i32 {}, {amount}", index.name).unwrap();
            index.name = format!("%v{step}");
            index.lanes.iter_mut().for_each(|lane| *lane = apply(*lane, amount));
        }
        index
    }
}

/// A kernel in which the first `active` lanes store to `start + index`, where `start` is not known.
fn kernel(number: usize, index: &Index, ty: &str, space: u32, active: usize) -> String {
    format!(
        "define ptx_kernel void @k{number}(ptr addrspace({space}) %p, i32 %start) {{
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
{}  %sum = add i32 {}, %start
  %at = getelementptr {ty}, ptr addrspace({space}) %p, i32 %sum
  %is_active = icmp ult i32 %thread, {active}
  br i1 %is_active, label %store, label %done
store:
  store {ty} zeroinitializer, ptr addrspace({space}) %at
  br label %done
done:
  ret void
}}
",
        index.code, index.name
    )
}

/// How many turns shared memory needs for its slowest group of lanes. Each turn serves one word of
/// each bank.
fn turns(addresses: &[u32], size: u32) -> usize {
    let turns = |group: &[u32]| {
        let mut waiting = BTreeSet::from_iter(group.iter().flat_map(|at| at / 4..(at + size) / 4));
        let mut turns = 0;
        while !waiting.is_empty() {
            let mut busy = [false; 32];
            waiting.retain(|word| std::mem::replace(&mut busy[*word as usize % 32], true));
            turns += 1;
        }
        turns
    };
    addresses.chunks(128 / size as usize).map(turns).max().unwrap()
}

#[test]
fn findings_agree_with_a_simulated_warp() {
    let mut random = fastrand::Rng::with_seed(20);
    let (mut text, mut expected) = (String::new(), BTreeMap::new());
    for number in 0..KERNELS {
        let (index, is_shared) = (Index::random(&mut random), random.bool());
        let (ty, size) =
            random.choice([("i32", 4), ("i32", 4), ("i64", 8), ("<4 x i32>", 16)]).unwrap();
        let active = random.choice([32, 32, 20, 1]).unwrap();
        text += &kernel(number, &index, ty, if is_shared { 3 } else { 1 }, active);
        let addresses = Vec::from_iter(index.lanes[..active].iter().map(|lane| lane * size));
        let steps =
            BTreeSet::from_iter(addresses.windows(2).map(|it| i64::from(it[1]) - i64::from(it[0])));
        let stride = steps.first().filter(|_| steps.len() == 1);
        let lowest = addresses.iter().min().unwrap();
        let sectors = BTreeSet::from_iter(addresses.iter().map(|at| (at - lowest) / 32)).len();
        let used = BTreeSet::from_iter(&addresses).len() * size as usize;
        let ways = turns(&addresses, size);
        if is_shared && ways >= if stride.is_some() { 2 } else { 4 } {
            expected.insert(format!("k{number}"), json!([ways, stride]));
        } else if !is_shared && sectors >= 8 && 2 * used < 32 * sectors {
            expected.insert(format!("k{number}"), json!([sectors, stride]));
        }
    }
    let found = findings_in(&Project::new().with("a.ll", &text), RULES, &[]);
    let figures = |it: &Value| {
        let metrics = &it["metrics"];
        let count = metrics.get("ways").unwrap_or(&metrics["transactions"]);
        (it["function"].as_str().unwrap().to_owned(), json!([count, metrics["stride_bytes"]]))
    };
    assert_eq!(BTreeMap::from_iter(found.iter().map(figures)), expected);
    assert!((KERNELS / 8..KERNELS / 2).contains(&expected.len()), "{}", expected.len());
}

#[test]
fn what_is_not_known_gets_no_finding() {
    let count = |code: &str, header: &str| {
        let index = Index { code: format!("  {code}\n"), name: "%index".into(), lanes: Vec::new() };
        let text =
            kernel(0, &index, "i32", 1, 32).replace("%start) {", &format!("%start) {header} {{"));
        findings_in(&Project::new().with("a.ll", text), RULES, &[]).len()
    };
    assert_eq!(count("%index = mul i32 %thread, 64", ""), 1);
    assert_eq!(count("%index = mul i32 %thread, %start", ""), 0);
    let loaded = "%own = getelementptr i32, ptr addrspace(1) %p, i32 %thread\n  %index = load i32, ptr addrspace(1) %own";
    assert_eq!(count(loaded, ""), 0);
    let row = "%y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()\n  %index = mul i32 %y, 64";
    assert_eq!([count(row, ""), count(row, "\"nvvm.reqntid\"=\"1,64\"")], [0, 1]);
}

#[test]
fn accesses_in_tritons_assembly_are_seen() {
    let count = |predicate: &str| {
        let text = format!(
            "define ptx_kernel void @k(ptr addrspace(1) %p) {{
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr [64 x i32], ptr addrspace(1) %p, i32 %thread
  %on = icmp {predicate} i32 %thread, 0
  call void asm sideeffect \"@$2 st.global.b32 [ $1 + 0 ], {{ $0 }};\", \"r,l,b\"(i32 0, ptr addrspace(1) %at, i1 %on)
  ret void
}}"
        );
        findings_in(&Project::new().with("a.ll", text), RULES, &[]).len()
    };
    assert_eq!([count("ne"), count("eq")], [1, 0]);
}
