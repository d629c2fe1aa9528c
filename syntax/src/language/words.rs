//! Closed sets of words.

/// Each set names its section of the Language Reference, and a word may name its own.
macro_rules! words {
    ($($(#[$comment:meta])* $name:ident $anchor:literal {
        $($word:ident $(($own:literal))? $text:literal)*
    })*) => {
        $($(#[$comment])* pub const $name: &[&str] = &[$(stringify!($word)),*];)*

        /// The same sets, with what each word means.
        pub mod terms {
            use crate::language::Term;

            $(pub const $name: &[Term] = &[$(
                Term { word: stringify!($word), text: $text, anchor: [$($own,)? $anchor][0] },
            )*];)*
        }
    };
}

words! {
    LINKAGES "linkage-types" {
        private "Seen only in this module, and left out of the object file's symbol table."
        internal "Seen only in this module, like `static` in C. It keeps a local symbol."
        available_externally "A copy of a definition that lives elsewhere. It can be inlined, and is never emitted."
        linkonce "The linker keeps one of the definitions of this name, which may differ. An unused one can be dropped."
        weak "A strong definition elsewhere replaces this one. It is emitted even when unused."
        common "A zeroed variable that the linker merges with others of its name, like `int x;` in old C."
        appending "Arrays of this name are joined end to end when modules are linked."
        extern_weak "A declaration whose address is null if nothing defines it."
        linkonce_odr "One of several equivalent definitions, as of a C++ inline function. It can be inlined, and dropped when unused."
        weak_odr "One of several equivalent definitions. It can be inlined, and is emitted even when unused."
        external "Other modules can link to it. This is the default; on a variable, writing it makes a declaration."
    }
    /// Preemption, visibility, storage class, and whether the address matters.
    SYMBOL_PROPERTIES "visibility-styles" {
        dso_local ("runtime-preemption-specifiers") "It resolves within the same executable or library, so code can reach it directly."
        dso_preemptable ("runtime-preemption-specifiers") "Another library may supply it at run time. This is the default."
        default "Other shared objects can see it."
        hidden "No other shared object can see it."
        protected "Other shared objects can see it, but cannot override it for this one."
        dllimport ("dll-storage-classes") "It comes from a DLL, through the import table."
        dllexport ("dll-storage-classes") "The DLL built from this module exports it."
        unnamed_addr ("global-variables") "Only its content matters, so it may share an address with an equal constant."
        local_unnamed_addr ("global-variables") "Nothing in this module depends on its address being unique."
    }
    CONVENTIONS "calling-conventions" {
        cc "A calling convention given by its number."
        ccc "The target's C calling convention, and the default."
        fastcc "Whatever is quickest on the target, with no stable ABI. It takes no variable arguments."
        coldcc "For functions that are seldom called: the callee saves most registers, so callers stay cheap."
        tailcc "Like `fastcc`, and calls in tail position are always made as jumps."
        ghccc "The Glasgow Haskell Compiler's convention: arguments in fixed registers, and none saved by the callee."
        anyregcc "For patch points: the register allocator puts each argument in any register."
        graalcc "GraalVM's convention, which reserves registers for the heap base and the thread."
        swiftcc "Swift's calling convention."
        swifttailcc "Swift's convention in which the callee pops its arguments, so that tail calls are certain."
        preserve_mostcc "Arguments as in C, but the callee saves nearly all general registers."
        preserve_allcc "Arguments as in C, but the callee saves nearly all general and vector registers."
        preserve_nonecc "The callee saves no general registers, which frees them for arguments."
        cxx_fast_tlscc "For the accessors of C++ thread-local variables. The callee saves most registers."
        cfguard_checkcc "For the function that checks indirect calls under Windows Control Flow Guard."
        hhvmcc "Once the convention of code that HHVM generates. It is read, and has no effect."
        hhvm_ccc "Once the convention of HHVM's calls into C. It is read, and has no effect."
        intel_ocl_bicc "For Intel's OpenCL built-in functions."
        x86_stdcallcc "`__stdcall` on 32-bit x86: arguments on the stack, popped by the callee."
        x86_fastcallcc "`__fastcall` on 32-bit x86: two arguments in ECX and EDX, the rest popped by the callee."
        x86_thiscallcc "`__thiscall` on 32-bit x86: `this` in ECX, the rest popped by the callee."
        x86_vectorcallcc "`__vectorcall` on x86, which passes more vectors in registers."
        x86_regcallcc "`__regcall` on x86, which passes as much as it can in registers."
        x86_intrcc "An x86 interrupt handler."
        x86_64_sysvcc "The System V convention of x86-64, whatever the operating system."
        win64cc "The convention of 64-bit Windows, whatever the operating system."
        arm_apcscc "ARM's old procedure call standard."
        arm_aapcscc "ARM's procedure call standard, with floats in integer registers."
        arm_aapcs_vfpcc "ARM's procedure call standard, with floats in VFP registers."
        aarch64_vector_pcs "AArch64's convention for vector functions: the callee saves more SIMD registers."
        aarch64_sve_vector_pcs "AArch64's convention for functions on SVE vectors and predicates."
        aarch64_sme_preservemost_from_x0 "For SME support routines that keep the registers from X0 up."
        aarch64_sme_preservemost_from_x1 "For SME support routines that keep the registers from X1 up."
        aarch64_sme_preservemost_from_x2 "For SME support routines that keep the registers from X2 up."
        msp430_intrcc "An MSP430 interrupt handler."
        avr_intrcc "An AVR interrupt handler that runs with interrupts enabled."
        avr_signalcc "An AVR interrupt handler that runs with interrupts disabled."
        m68k_rtdcc "The M68k convention in which the callee pops its arguments."
        ptx_kernel "An NVIDIA GPU kernel, which the host launches."
        ptx_device "An NVIDIA GPU function, which other GPU code calls."
        spir_kernel "An OpenCL kernel in SPIR or SPIR-V, which the host launches."
        spir_func "A SPIR or SPIR-V function, which other device code calls."
        amdgpu_vs "An AMD GPU vertex shader, or the last stage before rasterizing."
        amdgpu_ls "An AMD GPU vertex shader that feeds tessellation."
        amdgpu_hs "An AMD GPU hull shader, which controls tessellation."
        amdgpu_es "The AMD GPU shader stage that feeds a geometry shader."
        amdgpu_gs "An AMD GPU geometry shader."
        amdgpu_ps "An AMD GPU pixel shader."
        amdgpu_cs "An AMD GPU compute shader."
        amdgpu_cs_chain "An AMD GPU function that `llvm.amdgcn.cs.chain` jumps to. It does not return."
        amdgpu_cs_chain_preserve "Like `amdgpu_cs_chain`, and it keeps the vector registers that hold no argument."
        amdgpu_kernel "An AMD GPU kernel, which the host launches."
        amdgpu_gfx "An AMD GPU function that shaders call."
        amdgpu_gfx_whole_wave "An AMD GPU function that runs with every lane of the wave enabled."
        riscv_vector_cc "RISC-V's convention for functions that pass and save vector registers."
        riscv_vls_cc "RISC-V's convention that passes fixed-length vectors in vector registers of a stated size."
        cheriot_compartmentcallcc "A call into another CHERIoT compartment."
        cheriot_compartmentcalleecc "An entry point of a CHERIoT compartment."
        cheriot_librarycallcc "A call into a shared CHERIoT library."
    }
    /// The types that are one word, other than the integer types.
    TYPES "floating-point-types" {
        void ("void-type") "No value: the result of a function that returns nothing."
        ptr ("pointer-type") "A pointer. It says nothing of what it points to: each access does."
        half "IEEE 754 binary16: 5 bits of exponent and 10 of fraction."
        bfloat "The top half of a `float`: 8 bits of exponent and 7 of fraction."
        float "IEEE 754 binary32: 8 bits of exponent and 23 of fraction."
        double "IEEE 754 binary64: 11 bits of exponent and 52 of fraction."
        x86_fp80 "The x87's 80-bit float: 15 bits of exponent and 64 of significand."
        fp128 "IEEE 754 binary128: 15 bits of exponent and 112 of fraction."
        ppc_fp128 "PowerPC's long double: the sum of two `double`s."
        label ("label-type") "The type of a block, as the target of a branch."
        metadata ("metadata-type") "Metadata as an argument, which only an intrinsic can take."
        token ("token-type") "A value whose origin must stay plain to see: no `phi` or `select` may carry it."
        x86_amx ("x86-amx-type") "The content of an x86 AMX tile register."
    }
    CONSTANTS "simple-constants" {
        true "The `i1` that is 1."
        false "The `i1` that is 0."
        null "The pointer whose bits are all zero. In metadata, an absent operand."
        none "The empty token. As a pad's parent, it stands for the function itself."
        undef ("undefined-values") "Any bits at all, chosen anew at each use. `poison` is most often what is meant."
        poison ("poison-values") "The result of an invalid operation. It spreads through most instructions, and to branch on it or dereference it is undefined behaviour."
        zeroinitializer ("complex-constants") "A value of any type with every part zero."
    }
    INTEGER_PREDICATES "icmp-instruction" {
        eq "Equal."
        ne "Not equal."
        ugt "Greater, as unsigned numbers."
        uge "Greater or equal, as unsigned numbers."
        ult "Less, as unsigned numbers."
        ule "Less or equal, as unsigned numbers."
        sgt "Greater, as signed numbers."
        sge "Greater or equal, as signed numbers."
        slt "Less, as signed numbers."
        sle "Less or equal, as signed numbers."
    }
    FLOAT_PREDICATES "fcmp-instruction" {
        oeq "Equal. False if either is NaN."
        ogt "Greater. False if either is NaN."
        oge "Greater or equal. False if either is NaN."
        olt "Less. False if either is NaN."
        ole "Less or equal. False if either is NaN."
        one "Not equal. False if either is NaN."
        ord "Neither is NaN."
        ueq "Equal, or either is NaN."
        ugt "Greater, or either is NaN."
        uge "Greater or equal, or either is NaN."
        ult "Less, or either is NaN."
        ule "Less or equal, or either is NaN."
        une "Not equal, or either is NaN. This is C's `!=`."
        uno "Either is NaN."
        true "True, whatever the operands."
        false "False, whatever the operands."
    }
    ATOMIC_OPERATIONS "atomicrmw-instruction" {
        xchg "Stores the operand."
        add "Stores the old value plus the operand."
        sub "Stores the old value minus the operand."
        and "Stores `old & operand`."
        nand "Stores `~(old & operand)`."
        or "Stores `old | operand`."
        xor "Stores `old ^ operand`."
        max "Stores the greater of the two, as signed numbers."
        min "Stores the lesser of the two, as signed numbers."
        umax "Stores the greater of the two, as unsigned numbers."
        umin "Stores the lesser of the two, as unsigned numbers."
        fadd "Stores the floating-point sum."
        fsub "Stores the old value minus the operand, in floating point."
        fmax "Stores the greater float, as `llvm.maxnum` picks it."
        fmin "Stores the lesser float, as `llvm.minnum` picks it."
        fmaximum "Stores the greater float, or NaN if either is NaN."
        fminimum "Stores the lesser float, or NaN if either is NaN."
        fmaximumnum "Stores the greater float. If one is NaN, it stores the other."
        fminimumnum "Stores the lesser float. If one is NaN, it stores the other."
        uinc_wrap "Adds 1, or stores 0 if the old value has reached the operand."
        udec_wrap "Subtracts 1, or stores the operand if the old value is 0 or above it."
        usub_cond "Subtracts the operand, unless that would go below 0."
        usub_sat "Subtracts the operand, and stops at 0."
    }
    ORDERINGS "atomic-memory-ordering-constraints" {
        unordered "The access is not torn, and nothing more is promised. Java's plain fields work so."
        monotonic "All threads agree on the order of changes to this one address. C++ calls it `relaxed`."
        acquire "Later accesses stay after it, and see what came before the release that it reads."
        release "Earlier accesses stay before it, and are seen by whoever acquires its value."
        acq_rel "Both `acquire` and `release`."
        seq_cst "Acquires and releases, and all threads agree on one order of all such operations."
    }
    COMDAT_KINDS "comdats" {
        any "The linker keeps any one group of this name."
        exactmatch "The linker keeps one group, and all of this name must have the same content."
        largest "The linker keeps the largest group of this name."
        nodeduplicate "The linker keeps every group of this name."
        samesize "The linker keeps one group, and all of this name must have the same size."
    }
    THREAD_MODELS "thread-local-storage-models" {
        localdynamic "The variable is used only within the library that defines it."
        initialexec "The variable's module is loaded when the program starts, never later."
        localexec "The variable is defined and used only in the executable."
    }
    ASM_FLAGS "inline-assembler-expressions" {
        sideeffect "The assembly has effects that its constraints do not show, so it is never removed."
        alignstack "The stack must be aligned before the assembly runs."
        inteldialect "The assembly is in Intel's syntax, and not AT&T's."
        unwind "The assembly may throw."
    }
    SANITIZER_FLAGS "global-attributes" {
        no_sanitize_address "AddressSanitizer leaves this variable alone."
        no_sanitize_hwaddress "HWAddressSanitizer leaves this variable alone."
        sanitize_memtag "The variable gets a memory tag, on AArch64."
        sanitize_address_dyninit "The variable is initialized at run time, so AddressSanitizer checks the order of initialization."
    }
    /// The words that an item can start with.
    ITEM_KEYWORDS "module-structure" {
        define ("functions") "A function with its body."
        declare ("functions") "A function whose body is elsewhere."
        attributes ("attribute-groups") "A numbered set of attributes, for functions and calls to share."
        target "States the module's triple or its data layout."
        source_filename ("source-filename") "The name of the file that the module was compiled from."
        module ("module-level-inline-assembly") "Assembly that goes into the output outside any function."
        uselistorder ("use-list-order-directives") "Fixes the order in which LLVM lists a value's uses. The meaning stays the same."
        uselistorder_bb ("use-list-order-directives") "Fixes the order in which LLVM lists a block's uses. The meaning stays the same."
    }
    /// The words that only one or two productions know.
    KEYWORDS "global-variables" {
        global "A variable that lasts as long as the program. Its name is a pointer to it."
        constant "A global variable that is never written."
        alias ("aliases") "A second name for an address within another global."
        ifunc ("ifuncs") "A function whose address a resolver picks when the program is loaded."
        type ("structure-types") "Gives a type a name. Two named structs differ even if their fields agree."
        opaque ("opaque-structure-types") "A struct whose fields are not known here."
        comdat ("comdats") "A group of globals that the linker keeps or drops together."
        triple ("target-triple") "The architecture, vendor, system and environment that the module is for."
        datalayout ("data-layout") "The target's byte order, and the sizes and alignments of its types."
        thread_local ("thread-local-storage-models") "Each thread has its own copy."
        externally_initialized "Something outside may write it before the program starts, so its initializer cannot be relied on."
        section "The section of the object file that it goes in."
        partition "The loadable partition that the linker puts it in."
        code_model "How far away the variable may be, whatever the module's code model."
        align ("load-instruction") "The address is a multiple of this many bytes. To claim too much is undefined behaviour."
        addrspace ("pointer-type") "The address space. 0 is the default, and the target says what the others mean."
        gc ("garbage-collector-strategy-names") "The garbage collector that the function's code must work with."
        prefix ("prefix-data") "Data that lies just before the function's entry point."
        prefalign ("functions") "The alignment that the function's code gets where that costs little."
        prologue ("prologue-data") "Bytes that lie at the function's entry point, and run before its body."
        personality ("personality-function") "The routine that the unwinder asks how this function handles exceptions."
        distinct ("metadata-nodes-mdnode") "The node keeps its identity, and is never merged with an equal one."
        vscale ("vector-type") "The count of lanes is multiplied by a constant that only the hardware knows."
        syncscope ("syncscope") "Narrows the set of threads that the operation synchronizes with."
        inrange ("getelementptr-instruction") "The byte offsets from the result within which memory may be accessed."
        splat ("complex-constants") "A vector with this value in every lane."
        blockaddress ("addresses-of-basic-blocks") "The address of a block, for `indirectbr`."
        dso_local_equivalent ("dso-local-equivalent") "A function that acts as this one and lies in the same executable or library."
        no_cfi ("no-cfi") "The function's real address, and not its entry in a control-flow integrity table."
        ptrauth ("pointer-authentication-constants") "A pointer signed with a key and a discriminator."
        asm ("inline-assembler-expressions") "Assembly text. As a callee, it is followed by the constraints on its operands."
        to ("instruction-reference") "Leads to the type of a cast's result, or to where control goes next."
        unwind ("invoke-instruction") "Leads to where control goes when an exception is thrown."
        caller ("catchswitch-instruction") "The exception leaves this function."
        within ("catchpad-instruction") "Leads to the pad or `catchswitch` that encloses this one."
        from ("catchret-instruction") "Leads to the pad that is being left."
        catch ("landingpad-instruction") "Exceptions of this type land here. `null` stands for every type."
        filter ("landingpad-instruction") "Exceptions of any type that is not in this array land here."
    }
}
