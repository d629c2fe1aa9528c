//! Scanners for flex, which share the extension `.ll`.

/// What starts a line of IR, and hardly ever one of a scanner's definitions.
const IR_STARTS: [&str; 6] = [";", "@", "define ", "declare ", "target ", "source_filename"];

/// Whether `bytes` are a scanner, which has a `%%` line between its definitions and its rules.
pub(crate) fn is_flex(bytes: &[u8]) -> bool {
    let is_ir = |line: &[u8]| IR_STARTS.iter().any(|start| line.starts_with(start.as_bytes()));
    let mut in_code = false;
    for line in bytes.split(|byte| b"\r\n".contains(byte)) {
        match line {
            [b'%', b'{', ..] => in_code = true,
            [b'%', b'}', ..] => in_code = false,
            [b'%', b'%', ..] => return true,
            _ if !in_code && is_ir(line) => return false,
            _ => {}
        }
    }
    false
}
