//! The predicates of comparisons.

use std::cmp::Ordering;

use crate::keywords::keywords;

keywords! {
    /// The predicate of an `icmp`.
    pub enum IntegerPredicate {
        Eq = "eq", Ne = "ne",
        Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }

    /// The predicate of an `fcmp`. The variants are in LLVM's order, in which a predicate's number
    /// has one bit for each outcome that makes it true.
    pub enum FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge",
        Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge",
        Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

impl IntegerPredicate {
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }

    /// Whether the predicate is true of two numbers in this order.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Ugt | Self::Sgt => order.is_gt(),
            Self::Uge | Self::Sge => order.is_ge(),
            Self::Ult | Self::Slt => order.is_lt(),
            Self::Ule | Self::Sle => order.is_le(),
        }
    }

    /// Compares two sign-extended integers. Extending the sign keeps the unsigned order too, so
    /// their width does not matter.
    pub fn compare(self, left: i128, right: i128) -> bool {
        if self.is_signed() {
            self.holds(left.cmp(&right))
        } else {
            self.holds(left.cast_unsigned().cmp(&right.cast_unsigned()))
        }
    }
}

impl FloatPredicate {
    /// Whether the predicate is true of two numbers in this order, which is `None` if either is NaN.
    pub fn holds(self, order: Option<Ordering>) -> bool {
        let outcome = match order {
            Some(Ordering::Equal) => Self::Oeq,
            Some(Ordering::Greater) => Self::Ogt,
            Some(Ordering::Less) => Self::Olt,
            None => Self::Uno,
        };
        self as u8 & outcome as u8 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn float_predicates_mean_what_their_names_say() {
        for &predicate in FloatPredicate::ALL {
            let (name, is_unordered) = (predicate.name(), predicate.holds(None));
            assert_eq!(is_unordered, name.starts_with(['u', 't']), "{name}");
            for order in [Ordering::Less, Ordering::Equal, Ordering::Greater] {
                let integer = IntegerPredicate::named(&name[1..])
                    .or_else(|| IntegerPredicate::named(&format!("s{}", &name[1..])));
                let expected = integer.map_or(matches!(name, "ord" | "true"), |it| it.holds(order));
                assert_eq!(predicate.holds(Some(order)), expected, "{name} {order:?}");
            }
        }
    }
}
