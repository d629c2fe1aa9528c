//! The verdict of `llc` on machine IR.

use protocol::machine_ir::{MachineIrError, VerifyMachineIr};

use super::job::{Job, JobError};

const BAD_CODE: &str = "*** Bad machine code: ";

pub(super) fn verify(job: &Job, request: VerifyMachineIr) -> Result<Vec<MachineIrError>, JobError> {
    let own = ["-x=mir", "-run-pass=none", "-o=/dev/null"].map(String::from);
    let output = job.execute("llc", &[&own, &request.flags[..]].concat(), &request.text)?;
    let mut errors = Vec::from_iter(output.log.split(BAD_CODE).skip(1).map(of_verifier));
    errors.extend(output.log.lines().filter_map(of_parser));
    if errors.is_empty() || output.status.success() {
        return output.if_successful().map(|_| Vec::new());
    }
    Ok(errors)
}

/// `MESSAGE ***`, and a line `- KEY: VALUE` for each thing that it names.
fn of_verifier(report: &str) -> MachineIrError {
    let value = |key: &str| report.lines().find_map(|line| Some(line.strip_prefix(key)?.trim()));
    MachineIrError {
        message: report.split(" ***").next().unwrap_or(report).into(),
        position: None,
        function: value("- function:").map(String::from),
        block: value("- basic block:").and_then(|it| it.split(' ').next()).map(String::from),
        instruction: value("- instruction:").map(String::from),
    }
}

/// `error: FILE:LINE:COLUMN: MESSAGE`, or with no line and column.
fn of_parser(line: &str) -> Option<MachineIrError> {
    let rest = line.strip_prefix("error: ")?;
    let rest = rest.strip_prefix("<stdin>:").or(rest.strip_prefix("YAML:"))?;
    let (place, message) = rest.split_once(' ').unwrap_or(("", rest));
    let mut numbers = place.split(':').map_while(|number| number.parse().ok());
    let position = numbers.next().zip(numbers.next()).filter(|&(line, _)| line > 0);
    Some(MachineIrError { message: message.into(), position, ..MachineIrError::default() })
}
