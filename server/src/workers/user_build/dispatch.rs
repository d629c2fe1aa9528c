//! Picks the program for each request.

use std::sync::Arc;

use protocol::allocation::AllocateRegisters;
use protocol::bitcode::Disassemble;
use protocol::gpu::AssemblePtx;
use protocol::machine_ir::VerifyMachineIr;
use protocol::request::{self, EncodedRequest, Failure, Request};
use protocol::tools::{
    Assemble, Blame, Compile, Input, ListPasses, ListProcessors, ListTargets, Optimize, Remarks,
    Rewrite, Run, Trace,
};
use protocol::verify::{LocateFailures, Verify};

use super::job::{Job, JobError};
use super::{code, lists, machine_ir, passes, ptxas, spills, verify};

type Response = Result<Arc<[u8]>, Failure>;

impl Job<'_> {
    pub fn respond(&self, request: EncodedRequest) -> Response {
        let payload = &request.payload();
        match request.name {
            Verify::NAME => self.infallible(payload, verify::verify),
            LocateFailures::NAME => self.infallible(payload, verify::locate_failures),
            VerifyMachineIr::NAME => self.infallible(payload, machine_ir::verify),
            ListPasses::NAME => self.infallible(payload, lists::passes),
            ListTargets::NAME => self.infallible(payload, lists::targets),
            ListProcessors::NAME => self.fallible(payload, lists::processors),
            Disassemble::NAME => self.fallible(payload, code::disassemble),
            Assemble::NAME => self.fallible(payload, code::assemble),
            Compile::NAME => self.fallible(payload, code::compile),
            AllocateRegisters::NAME => self.fallible(payload, spills::allocate),
            AssemblePtx::NAME => self.fallible(payload, ptxas::assemble),
            Trace::NAME => self.fallible(payload, passes::trace),
            Remarks::NAME => self.fallible(payload, passes::remarks),
            Optimize::NAME => self.with_input(
                payload,
                |it: &mut Optimize| &mut it.0.input,
                Some(passes::optimize),
            ),
            Rewrite::NAME => {
                self.with_input(payload, |it: &mut Rewrite| &mut it.0.input, Some(passes::rewrite))
            }
            Blame::NAME => self.with_input(payload, |it: &mut Blame| &mut it.0.input, None),
            Run::NAME => self.with_input(payload, |it: &mut Run| &mut it.inputs[0], None),
            _ => self.linked.exchange(request),
        }
    }

    fn infallible<R: Request>(
        &self,
        payload: &[u8],
        handler: fn(&Self, R) -> Result<R::Response, JobError>,
    ) -> Response {
        match handler(self, request::decode(payload)?) {
            Ok(response) => Ok(request::encode(&response).into()),
            Err(JobError::Refused(reason)) => Err(Failure::Refused(reason)),
            Err(JobError::Failed(failure)) => Err(failure),
        }
    }

    fn fallible<T: serde::Serialize, R>(&self, payload: &[u8], handler: Handler<R, T>) -> Response
    where
        R: Request<Response = Result<T, String>>,
    {
        encode(handler(self, request::decode(payload)?))
    }

    /// Responds with `handler`, unless the input is for the linked LLVM. That gets it respelled.
    fn with_input<T: serde::Serialize, R>(
        &self,
        payload: &[u8],
        input: fn(&mut R) -> &mut Input,
        handler: Option<Handler<R, T>>,
    ) -> Response
    where
        R: Request<Response = Result<T, String>>,
    {
        let mut request: R = request::decode(payload)?;
        let input = input(&mut request);
        if let Some(handler) = handler.filter(|_| !input.needs_linked) {
            return encode(handler(self, request));
        }
        input.text = upgrade::for_linked(&input.text, self.release).bytes.into();
        Ok(request::encode(&self.linked.send(&request)?).into())
    }
}

type Handler<R, T> = fn(&Job, R) -> Result<T, JobError>;

fn encode(result: Result<impl serde::Serialize, JobError>) -> Response {
    let response = match result {
        Ok(product) => Ok(product),
        Err(JobError::Refused(reason)) => Err(reason),
        Err(JobError::Failed(failure)) => return Err(failure),
    };
    Ok(request::encode(&response).into())
}
