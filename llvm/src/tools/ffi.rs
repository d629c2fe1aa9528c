//! The C++ functions of `bridge/tools`.

pub(super) use generated::*;

#[cxx::bridge(namespace = "irlens")]
mod generated {
    struct InstructionSpan {
        start: usize,
        end: usize,
        line: u32,
        spill_kind: SpillKind,
        is_in_focus: bool,
    }

    enum SpillKind {
        None,
        Spill,
        Reload,
    }

    /// A loop of the input that the vectorizer has marked as its own work.
    struct VectorizedLoop {
        line: u32,
        has_vectors: bool,
    }

    struct Steps {
        steps: Vec<Step>,
        is_truncated: bool,
    }

    struct Step {
        pass: String,
        has_function: bool,
        function: String,
        before: String,
        after: String,
    }

    /// From this address on, the code is that of this line. An end has no code.
    struct LineRow {
        address: u64,
        line: u32,
        is_end: bool,
    }

    struct Moment {
        count: usize,
        text: String,
        pass: String,
        function: String,
    }

    struct FunctionBlame {
        function: String,
        instructions: Vec<InstructionBlame>,
    }

    struct InstructionBlame {
        pass: String,
        flags: Vec<FlagBlame>,
    }

    struct FlagBlame {
        flag: String,
        pass: String,
    }

    unsafe extern "C++" {
        include!("tools/tools.h");

        #[namespace = "llvm"]
        type ExecutionEngine;
        #[namespace = "llvm"]
        type Function = crate::bridge::Function;
        #[namespace = "llvm"]
        type LLVMContext = crate::bridge::LLVMContext;
        #[namespace = "llvm"]
        type Module = crate::bridge::Module;
        #[namespace = "llvm"]
        type TargetMachine = crate::bridge::TargetMachine;

        type Layout = crate::load::Layout;

        /// The code that `llc` would write, up to `limit` bytes, or else null and an `error`.
        /// For assembly, `spans` gets each instruction.
        ///
        /// # Safety
        ///
        /// `focus` is live or null.
        unsafe fn generate_code(
            module: Pin<&mut Module>,
            machine: Pin<&mut TargetMachine>,
            is_object: bool,
            focus: *const Function,
            limit: usize,
            spans: &mut Vec<InstructionSpan>,
            error: &mut String,
        ) -> UniquePtr<CxxString>;

        /// What starts a comment in the machine's assembly.
        fn comment_marker(machine: Pin<&mut TargetMachine>) -> String;

        /// Makes the message of a crash name the pass and the function.
        fn start_naming_crashes();
        fn stop_naming_crashes();

        /// How each global looked to the rest of the module before passes ran.
        type SavedGlobals;

        /// Readies the module for passes of whose result only `function` will be kept. Every global
        /// is made visible from outside, so that no pass removes it, or changes it and its users
        /// together.
        fn expose_globals(function: Pin<&mut Function>) -> UniquePtr<SavedGlobals>;

        /// Undoes `expose_globals`.
        fn restore_globals(module: Pin<&mut Module>, saved: &SavedGlobals);

        /// Keeps `function`, the data that it uses, and the functions that no other object could
        /// supply.
        fn isolate_for_code(function: Pin<&mut Function>);

        /// Keeps what can run when `function` does, so that a symbol missing elsewhere is harmless.
        fn isolate_for_running(function: Pin<&mut Function>);

        /// Turns line tags into debug locations, in place of the module's debug info. The new unit
        /// emits nothing, so the code stays as it was.
        fn locate_instructions(module: Pin<&mut Module>, tag: &str);

        /// Gives each loop its header's location, or a remark about it would stand on the branch
        /// that enters it. Returns the loops that are marked as vectorized.
        ///
        /// # Safety
        ///
        /// Every instruction of the module has a location, as after `locate_instructions`.
        unsafe fn locate_loops(module: Pin<&mut Module>) -> Vec<VectorizedLoop>;

        /// The numbers that a file gives its globals, types and metadata.
        type Numbering;

        fn new_numbering() -> UniquePtr<Numbering>;

        /// A new module, or else null and an `error`. `@7` and the type `%7` are named `PREFIX7`.
        ///
        /// # Safety
        ///
        /// A NUL follows `text`, and the context outlives the numbering.
        unsafe fn load(
            self: Pin<&mut Numbering>,
            context: Pin<&mut LLVMContext>,
            text: &[u8],
            layout: &Layout,
            prefix: &str,
            error: &mut String,
        ) -> *mut Module;

        /// Prints the loaded module with one more named node, `table`, which lists the nodes that
        /// it had from the start.
        fn print(
            self: &Numbering,
            module: Pin<&mut Module>,
            table: &str,
            size_comment: &str,
            debug_intrinsics: bool,
        ) -> String;

        /// The file's numbers for the first nodes of the table.
        fn numbers(self: &Numbering) -> &[u32];

        /// What watches a module while passes run over it.
        type Observer;
        type StepObserver;
        type BlameObserver;

        /// Records what each pass changes, until the texts would pass `budget` bytes.
        ///
        /// # Safety
        ///
        /// `only` is a function of the module, or null. The module outlives the observer.
        unsafe fn observe_steps(
            module: Pin<&mut Module>,
            only: *mut Function,
            budget: usize,
        ) -> UniquePtr<StepObserver>;
        fn as_observer(self: Pin<&mut StepObserver>) -> *mut Observer;
        fn finish(self: Pin<&mut StepObserver>) -> Steps;

        /// Records which pass makes each instruction.
        ///
        /// # Safety
        ///
        /// `only` is a function of the module, or null. The module outlives the observer.
        unsafe fn observe_blame(
            module: Pin<&mut Module>,
            only: *mut Function,
        ) -> UniquePtr<BlameObserver>;
        fn as_observer(self: Pin<&mut BlameObserver>) -> *mut Observer;
        fn finish(self: Pin<&mut BlameObserver>) -> Vec<FunctionBlame>;

        /// Runs the elements of a pipeline as `opt` does. Returns why LLVM cannot read them, or
        /// nothing.
        ///
        /// # Safety
        ///
        /// The machine and the observer are live or null.
        unsafe fn run_passes(
            module: Pin<&mut Module>,
            machine: *mut TargetMachine,
            elements: &[String],
            observer: *mut Observer,
        ) -> String;

        /// What `opt --print-passes` prints.
        fn print_pass_names() -> String;

        /// `locate_instructions`, such that the machine code has tables of its lines and its frames.
        fn locate_for_running(module: Pin<&mut Module>, tag: &str);

        /// Makes each `ret` of the entry, and of a function that has a stack to overwrite, first
        /// store its line as a `u64` at `address`.
        fn note_returns(entry: Pin<&mut Function>, address: u64);

        /// Compiles the engine's module, and gives its table of lines.
        fn compile_with_lines(engine: Pin<&mut ExecutionEngine>) -> Vec<LineRow>;

        type MomentObserver;

        /// Counts the runs of a pass on a function, and prints the module after run `wanted`.
        ///
        /// # Safety
        ///
        /// The module outlives the observer.
        unsafe fn observe_moment(
            module: Pin<&mut Module>,
            wanted: usize,
        ) -> UniquePtr<MomentObserver>;
        fn as_observer(self: Pin<&mut MomentObserver>) -> *mut Observer;
        fn finish(self: Pin<&mut MomentObserver>) -> Moment;
    }
}
