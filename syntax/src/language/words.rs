//! Closed sets of words.

macro_rules! words {
    ($($(#[$comment:meta])* $name:ident = [$($word:ident)*];)*) => {
        $($(#[$comment])* pub const $name: &[&str] = &[$(stringify!($word)),*];)*
    };
}

words! {
    LINKAGES = [
        private internal available_externally linkonce weak common appending extern_weak
        linkonce_odr weak_odr external
    ];
    OLD_LINKAGES = [linker_private linker_private_weak linkonce_odr_auto_hide];
    /// Preemption, visibility, storage class, and whether the address matters.
    SYMBOL_PROPERTIES = [
        dso_local dso_preemptable default hidden protected dllimport dllexport unnamed_addr
        local_unnamed_addr
    ];
    CONVENTIONS = [
        cc ccc fastcc coldcc tailcc ghccc anyregcc graalcc swiftcc swifttailcc preserve_mostcc
        preserve_allcc preserve_nonecc cxx_fast_tlscc cfguard_checkcc hhvmcc hhvm_ccc
        intel_ocl_bicc x86_stdcallcc x86_fastcallcc x86_thiscallcc x86_vectorcallcc x86_regcallcc
        x86_intrcc x86_64_sysvcc win64cc arm_apcscc arm_aapcscc arm_aapcs_vfpcc aarch64_vector_pcs
        aarch64_sve_vector_pcs aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x1
        aarch64_sme_preservemost_from_x2 msp430_intrcc avr_intrcc avr_signalcc m68k_rtdcc
        ptx_kernel ptx_device spir_kernel spir_func amdgpu_vs amdgpu_ls amdgpu_hs amdgpu_es
        amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_cs_chain amdgpu_cs_chain_preserve amdgpu_kernel
        amdgpu_gfx amdgpu_gfx_whole_wave riscv_vector_cc riscv_vls_cc cheriot_compartmentcallcc
        cheriot_compartmentcalleecc cheriot_librarycallcc
    ];
    /// Besides the integer types.
    TYPES = [void ptr half bfloat float double x86_fp80 fp128 ppc_fp128 label metadata token x86_amx];
    OLD_TYPES = [x86_mmx];
    CONSTANTS = [true false null none undef poison zeroinitializer];
    INTEGER_PREDICATES = [eq ne ugt uge ult ule sgt sge slt sle];
    FLOAT_PREDICATES = [oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true false];
    ATOMIC_OPERATIONS = [
        xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin fmaximum fminimum
        uinc_wrap udec_wrap usub_cond usub_sat
    ];
    ORDERINGS = [unordered monotonic acquire release acq_rel seq_cst];
    COMDAT_KINDS = [any exactmatch largest nodeduplicate samesize];
    THREAD_MODELS = [localdynamic initialexec localexec];
    ASM_FLAGS = [sideeffect alignstack inteldialect unwind];
    SANITIZER_FLAGS = [no_sanitize_address no_sanitize_hwaddress sanitize_memtag sanitize_address_dyninit];
    /// The words that an item can start with.
    ITEM_KEYWORDS = [define declare attributes target source_filename module uselistorder uselistorder_bb];
}
