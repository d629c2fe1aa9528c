//! The registers and spills of an NVPTX kernel, which only NVIDIA's assembler knows.

use document::Context;
use protocol::gpu::{AssemblePtx, PtxasCounts};
use protocol::request::{Failure, Llvm};
use protocol::tools::{Compile, Emit, Input};
use syntax::literal::{self, Spelling};

use crate::operations::function_attribute;
use crate::slice::refusal;

/// Assembles the whole module: a kernel's counts depend on its callees and on its debug info.
pub(super) fn counts(context: &Context, llvm: &dyn Llvm) -> Result<PtxasCounts, Failure> {
    let module = context.module;
    let Spelling::Text(kernel) = literal::name(context.item.name().unwrap_or("@0")) else {
        return Err(refusal("the kernel has no name"));
    };
    let text =
        upgrade::for_linked(module.text().as_bytes(), module.release().number).bytes.to_vec();
    // NVPTX compiles a whole module for one GPU, and clang names that only on its functions.
    let mut target = module.target().clone();
    let own = |key| function_attribute(context, key).map(String::from);
    if let Some(cpu) = own("target-cpu").filter(|_| target.explicit.cpu.is_none()) {
        (target.cpu, target.features) = (Some(cpu), target.features.or(own("target-features")));
    }
    let input = Input {
        text: text.into(),
        name: "module".into(),
        target,
        function: None,
        needs_linked: false,
        flags: None,
    };
    let request = Compile { input, emit: Emit::Asm, level: 2, relocation: None, is_tagged: false };
    let code = llvm.send(&request)?.map_err(refusal)?;
    let [ptx, kernel] = [&code.bytes[..], &kernel].map(|it| String::from_utf8_lossy(it).into());
    llvm.send(&AssemblePtx { ptx, kernel })?.map_err(refusal)
}
