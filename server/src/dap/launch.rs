//! The arguments of `launch`, and the program that they name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use document::Content;
use interpret::Options;
use protocol::bitcode::{Disassemble, is_bitcode};
use protocol::request::Llvm;
use serde::Deserialize;

use crate::running::system::System;
use crate::running::{self, Invocation, Linked, Unit};
use crate::{files, report};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Launch {
    program: PathBuf,
    /// The program's text, where the editor has a newer one than the file.
    text: Option<String>,
    function: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    with: Vec<PathBuf>,
    cwd: Option<PathBuf>,
    stdin: Option<PathBuf>,
    #[serde(default)]
    pub stop_on_entry: bool,
    #[serde(default)]
    pub no_debug: bool,
}

impl Launch {
    pub fn read(arguments: &serde_json::Value) -> Result<Self> {
        serde_path_to_error::deserialize(arguments).context("cannot read the launch configuration")
    }

    pub fn invocation(&self) -> Invocation {
        let name = self.function.as_deref().unwrap_or("main");
        let function = format!("@{}", name.strip_prefix('@').unwrap_or(name));
        let options = Options { is_interactive: true, ..Options::default() };
        Invocation { function, arguments: self.args.clone(), options }
    }

    pub fn load(&self, llvm: &dyn Llvm) -> Result<Linked> {
        let own =
            self.text.clone().map_or_else(|| self.file(&self.program), |text| Ok(text.into()))?;
        let mut units = vec![self.unit(&self.program, own, llvm)?];
        for path in &self.with {
            units.push(self.unit(path, self.file(path)?, llvm)?);
        }
        running::lead_with(&self.invocation().function, &mut units)?;
        let inputs = units.iter().map(|unit| unit.input(None)).collect::<Result<Vec<_>>>()?;
        tools::verify_all(&inputs, llvm)?;
        Linked::new(units)
    }

    /// Without `cwd`, the program's paths lead from its own folder.
    pub fn system(&self) -> Result<System> {
        let beside =
            self.locate(&self.program).parent().filter(|it| it.is_dir()).map(PathBuf::from);
        let folder = self.cwd.clone().or(beside).unwrap_or(".".into());
        Ok(System::new(
            folder,
            self.stdin.as_deref().map(|it| self.file(it)).transpose()?.unwrap_or_default(),
        ))
    }

    fn locate(&self, path: &Path) -> PathBuf {
        files::absolute(&self.cwd.as_deref().unwrap_or(".".as_ref()).join(path))
    }

    fn file(&self, path: &Path) -> Result<Vec<u8>> {
        files::read(&self.locate(path))
            .with_context(|| format!("cannot read {}", report::name(path)))
    }

    fn unit(&self, path: &Path, bytes: Vec<u8>, llvm: &dyn Llvm) -> Result<Unit> {
        let path = self.locate(path);
        if !is_bitcode(&bytes) {
            let bytes = Content::from(bytes);
            let document = document::parse(&bytes.text);
            return Unit::new(path, bytes, document);
        }
        let text =
            llvm.send(&Disassemble { bitcode: bytes })?.map_err(|message| anyhow!(message))?;
        // No file has this name, so the client asks for the text.
        Unit::printed(
            format!("{} as text.ll", path.display()).into(),
            document::decode(&text).into(),
        )
    }
}
