//! The registers and spills that NVIDIA's assembler gives a kernel.

use std::sync::LazyLock;

use protocol::gpu::{AssemblePtx, PtxasCounts};
use regex::Regex;

use super::job::{Job, JobError};

/// The directive `.target`, with the GPU and the option that keeps `ptxas` from optimizing.
static TARGET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\.target (sm_\w+)(, debug)?").expect("the pattern is valid")
});

pub(super) fn assemble(job: &Job, request: AssemblePtx) -> Result<PtxasCounts, JobError> {
    let AssemblePtx { ptx, kernel } = &request;
    let target =
        TARGET.captures(ptx).ok_or_else(|| JobError::Refused("the PTX names no GPU".into()))?;
    let mut counts = run(job, ptx, kernel, &target[1])?;
    if target.get(2).is_some() {
        let plain = run(job, &TARGET.replace(ptx, ".target $1"), kernel, &target[1])?;
        counts.without_debug = (plain != counts).then(|| plain.into());
    }
    Ok(counts)
}

fn run(job: &Job, ptx: &str, kernel: &str, gpu: &str) -> Result<PtxasCounts, JobError> {
    let mut arguments = ["-", "--verbose", "--output-file=/dev/null"].map(String::from).to_vec();
    // A function from a library needs relocatable code, in which every kernel is kept.
    let is_whole =
        !ptx.lines().any(|line| line.starts_with(".extern .func") && !line.contains("vprintf"));
    arguments.push(if is_whole { format!("--entry={kernel}") } else { "--compile-only".into() });
    let for_gpu = [&arguments[..], &[format!("--gpu-name={gpu}")]].concat();
    let mut output = job.execute("ptxas", &for_gpu, ptx.as_bytes())?;
    // A release of CUDA drops old GPUs, whose PTX still suits the oldest that it has.
    if output.log.contains("is not defined for option 'gpu-name'") {
        output = job.execute("ptxas", &arguments, ptx.as_bytes())?;
    }
    if output.status.code().is_some_and(|code| code != 0) {
        return Err(JobError::Refused(output.complaint()));
    }
    let log = output.if_successful()?.log;
    read(&log, kernel).ok_or_else(|| JobError::Refused("`ptxas` gives no counts for it".into()))
}

fn read(log: &str, kernel: &str) -> Option<PtxasCounts> {
    let (_, rest) = log.split_once(&format!("Compiling entry function '{kernel}' for '"))?;
    let before = |words: &str| rest.split_once(words)?.0.rsplit(' ').next()?.parse().ok();
    Some(PtxasCounts {
        gpu: rest.split('\'').next()?.into(),
        registers: rest.split_once("Used ")?.1.split(' ').next()?.parse().ok()?,
        stack_bytes: before(" bytes stack frame")?,
        spill_store_bytes: before(" bytes spill stores")?,
        spill_load_bytes: before(" bytes spill loads")?,
        without_debug: None,
    })
}
