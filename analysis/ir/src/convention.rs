//! Calling conventions.

use std::fmt;

/// A calling convention, by LLVM's number for it. So `fastcc` and `cc 8` are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallingConvention(pub u32);

macro_rules! conventions {
    ($($constant:ident $name:literal $number:literal)*) => {
        impl CallingConvention {
            $(pub const $constant: Self = Self($number);)*
        }

        const NAMES: &[(&str, CallingConvention)] = &[$(($name, CallingConvention::$constant),)*];
    };
}

conventions! {
    C "ccc" 0
    FAST "fastcc" 8
    COLD "coldcc" 9
    GHC "ghccc" 10
    ANYREG "anyregcc" 13
    PRESERVE_MOST "preserve_mostcc" 14
    PRESERVE_ALL "preserve_allcc" 15
    SWIFT "swiftcc" 16
    CXX_FAST_TLS "cxx_fast_tlscc" 17
    TAIL "tailcc" 18
    CFGUARD_CHECK "cfguard_checkcc" 19
    SWIFTTAIL "swifttailcc" 20
    PRESERVE_NONE "preserve_nonecc" 21
    X86_STDCALL "x86_stdcallcc" 64
    X86_FASTCALL "x86_fastcallcc" 65
    ARM_APCS "arm_apcscc" 66
    ARM_AAPCS "arm_aapcscc" 67
    ARM_AAPCS_VFP "arm_aapcs_vfpcc" 68
    MSP430_INTR "msp430_intrcc" 69
    X86_THISCALL "x86_thiscallcc" 70
    PTX_KERNEL "ptx_kernel" 71
    PTX_DEVICE "ptx_device" 72
    SPIR_FUNC "spir_func" 75
    SPIR_KERNEL "spir_kernel" 76
    INTEL_OCL_BI "intel_ocl_bicc" 77
    X86_64_SYSV "x86_64_sysvcc" 78
    WIN64 "win64cc" 79
    X86_VECTORCALL "x86_vectorcallcc" 80
    HHVM "hhvmcc" 81
    HHVM_C "hhvm_ccc" 82
    X86_INTR "x86_intrcc" 83
    AVR_INTR "avr_intrcc" 84
    AVR_SIGNAL "avr_signalcc" 85
    AMDGPU_VS "amdgpu_vs" 87
    AMDGPU_GS "amdgpu_gs" 88
    AMDGPU_PS "amdgpu_ps" 89
    AMDGPU_CS "amdgpu_cs" 90
    AMDGPU_KERNEL "amdgpu_kernel" 91
    X86_REGCALL "x86_regcallcc" 92
    AMDGPU_HS "amdgpu_hs" 93
    AMDGPU_LS "amdgpu_ls" 95
    AMDGPU_ES "amdgpu_es" 96
    AARCH64_VECTOR_PCS "aarch64_vector_pcs" 97
    AARCH64_SVE_VECTOR_PCS "aarch64_sve_vector_pcs" 98
    AMDGPU_GFX "amdgpu_gfx" 100
    AARCH64_SME_PRESERVEMOST_FROM_X0 "aarch64_sme_preservemost_from_x0" 102
    AARCH64_SME_PRESERVEMOST_FROM_X2 "aarch64_sme_preservemost_from_x2" 103
    AMDGPU_CS_CHAIN "amdgpu_cs_chain" 104
    AMDGPU_CS_CHAIN_PRESERVE "amdgpu_cs_chain_preserve" 105
    M68K_RTD "m68k_rtdcc" 106
    GRAAL "graalcc" 107
    RISCV_VECTOR "riscv_vector_cc" 110
    AARCH64_SME_PRESERVEMOST_FROM_X1 "aarch64_sme_preservemost_from_x1" 111
    AMDGPU_GFX_WHOLE_WAVE "amdgpu_gfx_whole_wave" 124
    CHERIOT_COMPARTMENTCALL "cheriot_compartmentcallcc" 125
    CHERIOT_COMPARTMENTCALLEE "cheriot_compartmentcalleecc" 126
    CHERIOT_LIBRARYCALL "cheriot_librarycallcc" 127
}

/// `riscv_vls_cc(N)` has one number for each vector length, from this one for the shortest.
const FIRST_RISCV_VLS: u32 = 112;
const RISCV_VECTOR_LENGTHS: [u64; 12] =
    [32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536];

impl CallingConvention {
    /// Reads a convention's word, and the number after it in `cc 8` or `riscv_vls_cc(64)`.
    pub fn named(word: &str, number: Option<u64>) -> Option<Self> {
        match word {
            "cc" => number?.try_into().ok().map(Self),
            "riscv_vls_cc" => {
                let index = RISCV_VECTOR_LENGTHS.binary_search(&number.unwrap_or(128)).ok()?;
                Some(Self(FIRST_RISCV_VLS + index as u32))
            }
            // These two are words of earlier releases.
            "webkit_jscc" => Some(Self(12)),
            "x86_64_win64cc" => Some(Self::WIN64),
            _ => match NAMES.iter().find(|(name, _)| *name == word) {
                Some(&(_, convention)) => Some(convention),
                None => word.strip_prefix("cc")?.parse().ok().map(Self),
            },
        }
    }

    /// Whether the host launches functions of this convention on a GPU.
    pub fn is_kernel(self) -> bool {
        matches!(self, Self::AMDGPU_KERNEL | Self::PTX_KERNEL | Self::SPIR_KERNEL)
    }
}

impl fmt::Display for CallingConvention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, _)) = NAMES.iter().find(|(_, convention)| convention == self) {
            return f.write_str(name);
        }
        match RISCV_VECTOR_LENGTHS.get(self.0.wrapping_sub(FIRST_RISCV_VLS) as usize) {
            Some(length) => write!(f, "riscv_vls_cc({length})"),
            None => write!(f, "cc{}", self.0),
        }
    }
}
