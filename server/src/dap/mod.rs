//! `irlens debug`: the Debug Adapter Protocol, over the interpreter.

mod answers;
mod breakpoints;
mod connection;
mod expressions;
mod launch;
mod session;
mod timeline;
mod variables;

use anyhow::{Result, anyhow};
use connection::{Connection, Request};
use emmy_dap_types::events::Event;
use emmy_dap_types::requests::Command;
use emmy_dap_types::responses::ResponseBody;
use emmy_dap_types::types::Capabilities;
use launch::Launch;
use protocol::request::Llvm;
use session::Session;

/// Serves one client, which debugs one program.
pub(crate) fn serve(llvm: &dyn Llvm) -> Result<()> {
    let mut connection = Connection::open();
    while let Some(request) = connection.next() {
        let reply = match &request.command {
            Ok(Command::Initialize(client)) => {
                connection.first_line = client.lines_start_at1.map_or(1, i64::from);
                connection.first_column = client.columns_start_at1.map_or(1, i64::from);
                Ok(ResponseBody::Initialize(capabilities()))
            }
            Ok(Command::Launch(_)) => match debug(&mut connection, &request, llvm) {
                Ok(()) => break,
                Err(error) => Err(error),
            },
            Ok(Command::Disconnect(_)) => {
                connection.respond(&request, Ok(ResponseBody::Disconnect));
                break;
            }
            Ok(_) => Err(anyhow!("no program has been launched")),
            Err(problem) => Err(anyhow!("{problem}")),
        };
        connection.respond(&request, reply);
    }
    connection.close()
}

/// Fails only if the program cannot be launched.
fn debug(connection: &mut Connection, request: &Request, llvm: &dyn Llvm) -> Result<()> {
    let launch = Launch::read(&request.arguments)?;
    let program = launch.load(llvm)?;
    let mut session = Session::new(&launch, &program, connection)?;
    session.connection.respond(request, Ok(ResponseBody::Launch));
    // Breakpoints can be placed only now.
    session.connection.announce(Event::Initialized);
    session.serve();
    Ok(())
}

fn capabilities() -> Capabilities {
    Capabilities {
        supports_configuration_done_request: Some(true),
        supports_function_breakpoints: Some(true),
        supports_conditional_breakpoints: Some(true),
        supports_evaluate_for_hovers: Some(true),
        supports_step_back: Some(true),
        supports_exception_info_request: Some(true),
        supports_read_memory_request: Some(true),
        supports_delayed_stack_trace_loading: Some(true),
        ..Capabilities::default()
    }
}
