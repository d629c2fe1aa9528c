//! Verifies the text of another release with the linked LLVM.

use std::sync::Arc;

use document::{Context, Module};
use protocol::request::{self, EncodedRequest, Failure, Llvm, Request};
use protocol::verify::{LocateFailures, ModuleText, Verify, VerifyResult};
use syntax::Release;
use upgrade::{Change, Translation};

/// Respells each text that it is asked to verify, and maps the places in the response back.
pub(super) struct Translated<'a> {
    llvm: &'a dyn Llvm,
    release: Release,
}

impl<'a> Translated<'a> {
    /// There is none for a module that `llvm` is to read as it stands.
    pub fn for_module(module: &Module, llvm: &'a dyn Llvm) -> Option<Self> {
        let release = module.release();
        let is_needed = match release.judge() {
            _ if module.options().user_llvm.is_some() => false,
            _ if release.number > Release::LINKED => true,
            judge if judge >= Release::LINKED => false,
            _ => upgrade::is_needed(module) || old_forms(module).next().is_some(),
        };
        is_needed.then_some(Self { llvm, release: release.number })
    }

    fn translate(&self, ModuleText(bytes): ModuleText) -> Result<Translation, Failure> {
        if self.release > Release::LINKED {
            return Ok(upgrade::for_linked(&bytes, self.release));
        }
        let upgraded = upgrade::upgrade(&bytes);
        let document = document::parse(&document::decode(&upgraded.bytes));
        let later = document.modules().flat_map(old_forms).find(|it| it.release > self.release);
        match later {
            Some(change) => Err(Failure::Refused(format!(
                "{}, so only {} itself can verify this; name its folder with `--llvm-bin`",
                change.message, self.release
            ))),
            None => Ok(upgraded),
        }
    }
}

fn old_forms(module: &Module) -> impl Iterator<Item = Change> {
    module.items().flat_map(|item| upgrade::changes(&Context::new(module, item), Release::LINKED))
}

impl Llvm for Translated<'_> {
    fn exchange(&self, request: EncodedRequest) -> Result<Arc<[u8]>, Failure> {
        let translation = self.translate(request::decode(&request.payload())?)?;
        let text = ModuleText(translation.bytes.as_slice().into());
        let original = |offset: u32| translation.original_offset(offset.into()).into();
        let response = if request.name == Verify::NAME {
            let mut result = self.llvm.send(&Verify(text))?;
            if let VerifyResult::DoesNotParse { offset, .. } = &mut result {
                *offset = offset.map(original);
            }
            request::encode(&result)
        } else {
            let mut messages = self.llvm.send(&LocateFailures(text))?;
            for location in messages.iter_mut().flat_map(|message| &mut message.locations) {
                location.span = location.span.map(|(start, end)| (original(start), original(end)));
            }
            request::encode(&messages)
        };
        Ok(response.into())
    }
}
